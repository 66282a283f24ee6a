from collections.abc import Iterable
from functools import partial
from itertools import chain
from math import ceil

from console.engine import shell
from console.engine.conditions import PlanCondition, all_hold, first_unmet
from console.engine.pacing import Pacer
from console.engine.steps.context import StepContext
from console.engine.steps.step import Applied, Step, StepType
from console.model.cluster import Access, Cluster
from console.model.text import one_line

MOST_SHOWN = 40


class Wait(StepType, frozen=True):
    """`why` completes "Waiting for"."""

    WRITES = False
    until: tuple[PlanCondition, ...]
    timeout: float = 120
    optional: bool = False  # Go on after the timeout, to a fallback.
    hold: float = 0  # The conditions must stay true for this long.
    fails_if: tuple[PlanCondition, ...] = ()  # Any of these ends the wait, as a phase that is Failed does.

    def apply(self, context: StepContext) -> None:
        self.wait(context.cluster, context.pacer)

    def wait(self, cluster: Cluster, pacer: Pacer) -> bool:
        """False if it is optional, and has not come about."""
        unmet, failure = partial(first_unmet, cluster, self.until), partial(self.failure, cluster)
        return pacer.wait(self.why, unmet, self.timeout, optional=self.optional, hold=self.hold, failure=failure)

    def failure(self, cluster: Cluster) -> str:
        declared = (condition.seen(cluster) for condition in self.fails_if if not condition.unmet(cluster))
        return next(filter(None, chain((condition.failure(cluster) for condition in self.until), declared)), "")

    def dry_run(self, cluster: Cluster) -> bool:
        return False

    def inverse(self, applied: Applied) -> Iterable[Step]:
        return ()

    def conditions(self) -> tuple[PlanCondition, ...]:
        return (*self.unless, *self.until, *self.fails_if)

    def permissions(self) -> Iterable[Access]:
        return ()

    def describe(self) -> str:
        return f"Wait for {self.why}"

    def reason(self) -> str:
        return ""

    def diff(self) -> list[str]:
        return [f" {one_line(condition.describe())}" for condition in self.until[:MOST_SHOWN]] + more(len(self.until))

    def kubectl(self) -> str:
        loop = shell.wait(all_hold(self.until), self.timeout, optional=self.optional)
        return f"{loop}\nsleep {ceil(self.hold)}" if self.hold else loop


def more(total: int) -> list[str]:
    return [f" and {total - MOST_SHOWN:,} more"] if total > MOST_SHOWN else []
