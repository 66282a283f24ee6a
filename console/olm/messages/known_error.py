"""One entry of the table of known errors, and what it says about one message."""

from collections.abc import Mapping
from enum import Enum, IntEnum, StrEnum, auto

from msgspec import Struct

from console.model import codes
from console.model.commands import Command


class Origin(Enum):
    """The work that failed. It decides the finding's code, and what to do after the cause is fixed."""

    RESOLVER = auto()
    CATALOG = auto()
    UNPACK = auto()
    PLAN = auto()
    RETRYING_PLAN = auto()
    CSV = auto()
    POD = auto()  # One of an operator's own.
    API_SERVICE = auto()
    EXTENSION = auto()
    CLUSTER_CATALOG = auto()


ORIGIN_CODES = {
    Origin.RESOLVER: codes.UNEXPLAINED_FAILURE,
    Origin.CATALOG: codes.CATALOG_UNREACHABLE,
    Origin.UNPACK: codes.BUNDLE_UNPACK_FAILED,
    Origin.PLAN: codes.INSTALLPLAN_FAILED,
    Origin.RETRYING_PLAN: codes.INSTALLPLAN_FAILED,
    Origin.CSV: codes.UNEXPLAINED_FAILURE,
    Origin.POD: codes.DEPLOYMENT_NOT_READY,
    Origin.API_SERVICE: codes.APISERVICE_UNAVAILABLE,
    Origin.EXTENSION: codes.EXTENSION_NOT_INSTALLED,
    Origin.CLUSTER_CATALOG: codes.CLUSTER_CATALOG_NOT_SERVING,
}
PLANS = (Origin.PLAN, Origin.RETRYING_PLAN)
OLM_V1 = (Origin.EXTENSION, Origin.CLUSTER_CATALOG)


class Retry(StrEnum):
    """Whether trying the same thing again can work."""

    AFTER_FIX = "after-fix"
    NOW = "now"  # The cause is temporary.
    NEVER = "never"  # It takes another version, image or catalog.
    UNKNOWN = "unknown"


class Rank(IntEnum):
    """Of the entries that match a message, the lowest rank wins, and then the first in the table."""

    SPECIFIC = 0
    GENERAL = 1  # A cause that a specific entry may narrow down.
    SYMPTOM = 2  # The message does not tell the cause.
    WRAPPER = 3  # Nor does this one, but it tells the origin of the error inside it.


class KnownError(Struct, frozen=True):
    """One cause. `patterns.py` has the syntax of its patterns, and `templates.py` that of its texts."""

    id: str
    patterns: tuple[str, ...]  # One of them must match.
    explanation: str
    next_step: str
    origin: Origin = Origin.POD  # Assumed when neither the caller nor a wrapper tells.
    retry: Retry = Retry.AFTER_FIX
    rank: Rank = Rank.SPECIFIC
    culprit: str = ""
    code: str = ""  # If it is not the origin's.
    within: tuple[str, ...] = ()  # If there are any, one of these patterns must match as well.
    only_in: tuple[Origin, ...] = ()  # If there are any, the origin must be known, and be one of these.
    command: str = ""  # The arguments of a kubectl command that shows more. It never changes the cluster.
    next_step_in_v1: str = ""  # If the fix is another under OLM v1. It takes no values from the message.
    or_in_v1: str = ""  # Added to the next step if nothing tells where the message is from.

    @property
    def can_retry(self) -> Retry:
        return self.retry if self.rank < Rank.SYMPTOM else Retry.UNKNOWN


_AFTER_FIX = {
    Origin.PLAN: "Then retry the InstallPlan, because OLM does not run a failed plan again.",
    Origin.RETRYING_PLAN: "OLM then continues by itself. If the InstallPlan has failed in the meantime, retry it.",
    Origin.UNPACK: "Then, if the unpack Job has failed, delete the Job and the ConfigMap of the same name, so that OLM "
    "tries again.",
}
_NOW = {
    Origin.PLAN: "Retry the InstallPlan, because OLM does not run a failed plan again.",
    Origin.RETRYING_PLAN: "OLM is still retrying the InstallPlan. If the plan fails, retry it.",
    Origin.UNPACK: "If the unpack Job has failed, delete the Job and the ConfigMap of the same name, so that OLM "
    "tries again.",
}


class Reading(Struct, frozen=True, kw_only=True):
    """What the table says about one message. The texts are whole sentences."""

    id: str
    code: str
    origin: Origin
    origin_is_assumed: bool  # Neither the caller nor the message told it.
    culprit: str  # Empty if the message names none.
    explanation: str
    next_step: str
    retry: Retry
    rank: Rank
    commands: tuple[Command, ...]
    values: Mapping[str, str]  # What the message names, such as "image" or "quota".

    @property
    def conclusive(self) -> bool:
        """Return whether the message tells the cause. If it does not, `next_step` says how to find it."""
        return self.rank < Rank.SYMPTOM

    @property
    def advice(self) -> str:
        """Return the next step, with how to retry where that does not happen by itself."""
        if self.retry is Retry.NEVER:
            return f"{self.next_step} No retry can work."
        if self.origin_is_assumed and self.origin in PLANS and self.retry is not Retry.UNKNOWN:
            return f"{self.next_step} If the error has made an InstallPlan fail, retry that plan afterwards."
        if self.retry is Retry.NOW:
            return f"{_NOW.get(self.origin, '')} {self.next_step}".lstrip()
        then = _AFTER_FIX.get(self.origin, "") if self.retry is Retry.AFTER_FIX else ""
        return f"{self.next_step} {then}".rstrip()
