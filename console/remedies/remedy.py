"""What a remedy is, what it is given, and how it declines."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from console.engine.plan import Plan
from console.graph.snapshot import Snapshot
from console.model.findings import Finding
from console.operations.goals import Goal
from console.remedies.permissions import RequiredAccess
from console.session.fresh import FreshView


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


Planner = Callable[[Case], Plan | Goal]


class Remedy(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    changes: str
    fixes: tuple[str, ...]  # The codes of the findings that offer it.
    permissions: tuple[RequiredAccess, ...]
    plan: Planner
    last_resort: bool  # Never used automatically when a less disruptive remedy was refused.


def remedy(
    name: str,
    *,
    title: str,
    changes: str,
    fixes: tuple[str, ...],
    permissions: tuple[RequiredAccess, ...],
    last_resort: bool = False,
) -> Callable[[Planner], Remedy]:
    """Declare a remedy: a function from a finding to a small plan, or to a goal for the driver.

    The reference page is generated from these arguments. Pre-flight does not use `permissions`: it asks the API
    server about what the plan's steps need.
    """
    return lambda plan: Remedy(
        name=name,
        title=title,
        changes=changes,
        fixes=fixes,
        permissions=permissions,
        plan=plan,
        last_resort=last_resort,
    )
