"""What a guard is, and what it is given."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from console.engine.progress import RunProgress
from console.engine.steps import Step
from console.session.fresh import FreshView

S = TypeVar("S", bound=Step)


class GuardedStep(NamedTuple):
    number: str
    step: Step
    progress: RunProgress
    view: FreshView

    def earlier(self, type: type[S]) -> list[S]:
        return [step for number, step in self._others(type) if _order(number) < _order(self.number)]

    def later(self, type: type[S]) -> list[S]:
        return [step for number, step in self._others(type) if _order(number) > _order(self.number)]

    def pending_earlier(self, type: type[S]) -> list[S]:
        """Return the earlier steps that have not run yet. There are such steps only during pre-flight."""
        taken = self.progress.attempt.finished
        earlier = ((number, step) for number, step in self._others(type) if _order(number) < _order(self.number))
        return [step for number, step in earlier if number not in taken]

    def _others(self, type: type[S]) -> list[tuple[str, S]]:
        return [(number, step) for number, step in self.progress.steps.items() if isinstance(step, type)]


def _order(number: str) -> list[int]:
    return [int(part) for part in number.split(".")]


class Guard(NamedTuple):
    check: Callable[[GuardedStep], None]


def guard(type: type[S]) -> Callable[[Callable[[S, GuardedStep], None]], Guard]:
    """Declare a guard for the steps of a type. It raises Refused, and must let a write that has landed pass."""

    def declare(check: Callable[[S, GuardedStep], None]) -> Guard:
        return Guard(lambda at: check(at.step, at) if isinstance(at.step, type) else None)

    return declare
