"""What the driver is given besides the goal, and what it answers."""

from typing import NamedTuple

from console.engine.plan import Plan
from console.engine.steps import Wait
from console.preview.result import Preview


class SoFar(NamedTuple):
    plans: tuple[Plan, ...] = ()  # Those that the run has verified.
    given_up: frozenset[str] = frozenset()  # The waits that have timed out, by their `why`.


class NextPlan(NamedTuple):
    plan: Plan
    preview: Preview | None = None  # Of the InstallPlan that it approves.


# With a Wait, OLM has the next move: ask again once it is over.
Decision = NextPlan | Wait
