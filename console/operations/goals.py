"""What a user can ask for. A goal is stored with each of its plans, so its fields are in the journal's format."""

from typing import ClassVar

import msgspec
from msgspec import Struct

from console.model.errors import CannotProceed
from console.model.fields import Json
from console.model.kinds import Key


class HealthGate(Struct, frozen=True):
    stable_for: float = 30.0
    ignore_blockers: bool = False


class _Goal(Struct, frozen=True, tag_field="goal"):
    NAME: ClassVar[str]  # Of the command, or of the remedy where there is no command.
    subject: Key


class UpgradeGoal(_Goal, frozen=True, tag="upgrade"):
    NAME = "upgrade"
    to: str = ""  # A version or a CSV's name. Empty for one hop.
    channel: str = ""
    gate: HealthGate = HealthGate()
    skip_crd_preflight: bool = False  # For a ClusterExtension, on the hops that its CRD preflight would refuse.


class ApproveGoal(_Goal, frozen=True, tag="approve"):
    """Its subject is an InstallPlan."""

    NAME = "approve"
    gate: HealthGate = HealthGate()
    finding: str = ""  # The id under which `fix` approves it.


class SettingsGoal(_Goal, frozen=True, tag="set"):
    """An empty value, or None, keeps what is there."""

    NAME = "set"
    channel: str = ""
    catalog: Key | None = None
    manual: bool | None = None


class DanceGoal(_Goal, frozen=True, tag="dance"):
    NAME = "dance"


class FinishDanceGoal(_Goal, frozen=True, tag="finish-dance"):
    """Its subject is any object in the namespace."""

    NAME = "finish-dance"


class RollbackGoal(_Goal, frozen=True, tag="rollback"):
    NAME = "rollback"
    to: str = ""  # Empty for the version before.


class ReinstallGoal(_Goal, frozen=True, tag="reinstall"):
    """At a later version, to which the catalog has no edge."""

    NAME = "reinstall"
    to: str
    channel: str = ""


class UninstallGoal(_Goal, frozen=True, tag="uninstall"):
    NAME = "uninstall"


class ApplyGoal(_Goal, frozen=True, tag="apply"):
    """Exactly this CSV, with the settings of the manifest. Its subject may not exist yet."""

    NAME = "apply"
    csv: str
    previewed: tuple[str, ...] = ()  # The CSVs that the confirmed plan showed for the namespace. No other is installed.
    manifest: Json | None = None  # None to change no setting.
    prerequisites: tuple[Json, ...] = ()  # The Namespaces and the OperatorGroup to create, if they are missing.
    gate: HealthGate = HealthGate()
    source_only: bool = False  # It only sets the channel and the catalog. Another goal does the rest.


Goal = (
    ApplyGoal
    | UpgradeGoal
    | ApproveGoal
    | SettingsGoal
    | DanceGoal
    | FinishDanceGoal
    | RollbackGoal
    | ReinstallGoal
    | UninstallGoal
)


def store_goal(goal: Goal) -> Json:
    stored: Json = msgspec.to_builtins(goal)
    return stored


def load_goal(stored: Json) -> Goal:
    try:
        goal: Goal = msgspec.convert(stored, Goal)
    except msgspec.ValidationError as error:
        raise CannotProceed(f"Cannot read the goal in the run's journal: {error}") from error
    return goal
