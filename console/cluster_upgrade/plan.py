"""What the operators of one cluster need for an upgrade of OpenShift, as data."""

from enum import StrEnum
from typing import NamedTuple

from console.analysis.openshift import Minor
from console.model.commands import Command
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.olm.operator import ManagedOperator, Pick


class MoveCause(StrEnum):
    """Scripts read these in the JSON."""

    MAX_OPENSHIFT_VERSION = "max-openshift-version"
    FOLLOWS_RELEASE = "follows-release"
    THIS_CATALOG = "this-catalog"
    LATER_CATALOG = "later-catalog"
    DEPENDENCY = "dependency"
    APPROVAL = "approval"
    AUTOMATIC = "automatic"  # The cluster upgrade does not need it.


class OperatorMove(NamedTuple):
    before: ManagedOperator  # A new dependency has nothing installed.
    after: ManagedOperator
    hops: tuple[Pick, ...]
    cause: MoveCause
    reason: str
    automatic: bool = False  # OLM makes all of it without being asked.


class ObstacleKind(StrEnum):
    """Scripts read these in the JSON."""

    BLOCKS = "blocks-upgrade"
    GONE = "gone"
    STRANDED = "stranded"
    FAILS = "fails"
    UNRESOLVABLE = "unresolvable"
    IMAGE_MISSING = "image-missing"
    IMAGE_BY_TAG = "image-by-tag"
    UNKNOWN = "unknown"


class Workaround(NamedTuple):
    text: str
    command: Command | None = None


class UpgradeObstacle(NamedTuple):
    key: Key
    release: Minor
    kind: ObstacleKind
    message: str
    workarounds: tuple[Workaround, ...] = ()


class OperatorWarning(NamedTuple):
    key: Key
    release: Minor
    kind: str  # Scripts read this in the JSON.
    message: str


class ReleaseStage(NamedTuple):
    """The time during which the cluster is on one release, and has that release's catalogs."""

    release: Minor
    operators: tuple[ManagedOperator, ...] = ()  # As they are at its end.
    moves: tuple[OperatorMove, ...] = ()  # Those that the cluster upgrade needs.
    automatic: tuple[OperatorMove, ...] = ()  # What OLM does without being asked, needed or not.
    # As one `apply` leaves them. An operator that passes through two channels needs another.
    after_one_apply: tuple[ManagedOperator, ...] = ()
    kept_entries: tuple[Pick, ...] = ()  # Channel entries without which the operators that wait would not resolve.

    @property
    def picks(self) -> list[Pick]:
        """Each bundle that is installed during this stage."""
        found = (pick for move in (*self.automatic, *self.moves) for pick in move.hops)
        return list({(pick.operator, pick.bundle.name): pick for pick in found}.values())


class OpenShiftPlan(NamedTuple):
    source: SourceInfo
    version: str  # The cluster's.
    operators: tuple[ManagedOperator, ...]  # As they are now. A CSV without a Subscription has its own key.
    stages: tuple[ReleaseStage, ...]
    obstacles: tuple[UpgradeObstacle, ...] = ()
    warnings: tuple[OperatorWarning, ...] = ()
    automatic_namespaces: frozenset[str] = frozenset()  # Where the plan lets OLM approve every upgrade.
    notices: tuple[str, ...] = ()
    incomplete: str = ""  # Why the cluster may have more operators.

    @property
    def blocked(self) -> set[Key]:
        return {found.key for found in self.obstacles if found.kind is not ObstacleKind.UNKNOWN}

    @property
    def unplanned(self) -> set[Key]:
        return {found.key for found in self.obstacles if found.kind is ObstacleKind.UNKNOWN}


class PlannedCluster(NamedTuple):
    name: str
    plan: OpenShiftPlan | None
    error: str = ""  # Why there is no plan.
