"""What a remedy is, what it is given, and how it declines."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from console.graph.snapshot import Snapshot
from console.model.commands import Command
from console.model.findings import Finding
from console.remedies.plan import Plan, RunState
from console.session.fresh import FreshView


class Refused(Exception):
    """The repair would not help, or is not safe: the real cause, and what to do instead. Exit status 1."""

    def __init__(self, cause: str, instead: str = "", *commands: Command) -> None:
        super().__init__(f"{cause} {instead}".strip())
        self.cause = cause
        self.instead = instead
        self.commands = commands


class ChoiceNeeded(Exception):
    """Only the user can decide. `options` maps each answer to a line about it."""

    def __init__(self, question: str, options: Mapping[str, str]) -> None:
        super().__init__(question)
        self.question = question
        self.options = options


class Case(Struct, frozen=True):
    """The finding and the snapshot say where to look. A plan rests only on what `view` returns."""

    finding: Finding
    snapshot: Snapshot
    view: FreshView
    choice: str = ""

    def choose(self, question: str, options: Mapping[str, str]) -> str:
        if self.choice not in options:
            raise ChoiceNeeded(question, options)
        return self.choice


Planner = Callable[[Case], Plan]


class Remedy(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    changes: str
    permissions: tuple[str, ...]
    plan: Planner
    last_resort: bool = False  # Never taken in place of a gentler remedy that was refused.
    undo: Callable[[RunState, FreshView], Plan] | None = None  # Where a step's own inverse would not do.


def remedy(name: str, *, title: str, changes: str, permissions: tuple[str, ...]) -> Callable[[Planner], Remedy]:
    """Declare a remedy. The reference page is made from these words; pre-flight asks for what the steps need."""
    return lambda plan: Remedy(name=name, title=title, changes=changes, permissions=permissions, plan=plan)
