"""What it takes to bring one cluster to a desired state, as data."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from console.model.events import SourceInfo
from console.model.kinds import Key
from console.model.text import count
from console.olm.bundle import Bundle
from console.olm.operator import Hop
from console.operations.goals import Goal
from console.preview.result import Preview


class Action(StrEnum):
    """Scripts read these in the JSON."""

    NONE = "none"
    INSTALL = "install"
    UPGRADE = "upgrade"
    ROLLBACK = "rollback"
    CHANGE = "change"
    BLOCKED = "blocked"


class OperatorChange(Struct, frozen=True, kw_only=True):
    key: Key  # Of its Subscription or ClusterExtension.
    package: str
    action: Action = Action.NONE
    installed: Bundle | None = None
    target: Bundle | None = None
    hops: tuple[Hop, ...] = ()
    preview: Preview | None = None  # Of those hops.
    settings: tuple[str, ...] = ()  # What else is created or changed.
    blockers: tuple[str, ...] = ()
    unknown: str = ""  # Why the hops could not be worked out.
    version_missing: bool = False  # --catalog lacks the version in its manifest. `unknown` has the file and the line.
    warnings: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # Confirming the plan answers these with yes.

    @property
    def can_apply(self) -> bool:
        return self.action is not Action.BLOCKED and not self.unknown

    @property
    def dependencies(self) -> list[Bundle]:
        """The operators that OLM adds because a hop requires them."""
        return [pick.bundle for hop in self.hops for pick in hop.companions if pick.is_dependency]


class UnlistedOperator(NamedTuple):
    key: Key
    package: str
    version: str
    managed_by: str  # OLM for a dependency, or a parent operator. Empty for one that a person has installed.


class ClusterPlan(Struct, frozen=True, kw_only=True):
    source: SourceInfo
    operators: tuple[OperatorChange, ...]  # In the order of work.
    lanes: tuple[tuple[Goal, ...], ...] = ()  # A lane's goals are taken in turn. Lanes are independent of each other.
    unlisted: tuple[UnlistedOperator, ...] = ()
    notices: tuple[str, ...] = ()

    @property
    def can_apply(self) -> bool:
        return all(change.can_apply for change in self.operators)

    @property
    def has_changes(self) -> bool:
        return any(change.action is not Action.NONE for change in self.operators)

    @property
    def summary(self) -> str:
        return summarize(self.operators)

    def with_action(self, action: Action) -> list[OperatorChange]:
        return [change for change in self.operators if change.action is action]


def summarize(changes: Iterable[OperatorChange]) -> str:
    """Returns one line, such as "2 to install, 5 to upgrade (11 hops), 1 blocked"."""
    if not (listed := list(changes)):
        return "No changes: no operator was found to upgrade"
    totals = Counter(change.action for change in listed)
    upgrades = [change for change in listed if change.action is Action.UPGRADE]
    hops = count(sum(len(change.hops) for change in upgrades), "hop")
    words = {
        Action.INSTALL: "to install",
        Action.UPGRADE: f"to upgrade ({'hops unknown' if any(change.unknown for change in upgrades) else hops})",
        Action.ROLLBACK: "to roll back",
        Action.CHANGE: "to change",
        Action.BLOCKED: "blocked",
    }
    parts = ", ".join(f"{totals[action]} {text}" for action, text in words.items() if totals[action])
    return parts or f"No changes: {count(len(listed), 'operator is', 'operators are')} already as wanted"
