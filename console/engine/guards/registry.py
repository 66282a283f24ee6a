"""Finds every guard, so that adding one takes no more than its file."""

from functools import cache

from console.engine import guards
from console.engine.guards.guard import Guard, GuardedStep
from console.model.discovery import declared_in


@cache
def _all_guards() -> list[Guard]:
    return list(declared_in(Guard, guards))


def check_guards(at: GuardedStep) -> None:
    """Raises Refused, or Unreadable for what a guard must read and may not. A file's gaps refuse nothing."""
    for guard in _all_guards() if at.step.WRITES else ():
        guard.check(at._replace(view=at.view.as_collected))
