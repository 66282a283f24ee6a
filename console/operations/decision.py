"""The driver's input besides the goal, and its result."""

from typing import NamedTuple

from console.engine.plan import Plan
from console.engine.steps import Wait
from console.preview.result import Preview


class SoFar(NamedTuple):
    plans: tuple[Plan, ...] = ()  # The plans that the run has verified.
    given_up: frozenset[str] = frozenset()  # The waits that have timed out, by their `why`.


class NextPlan(NamedTuple):
    plan: Plan
    preview: Preview | None = None  # Of the InstallPlan that it approves.


# A Wait means that OLM must act next. Call the driver again when the wait is over.
Decision = NextPlan | Wait
