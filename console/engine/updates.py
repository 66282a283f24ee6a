"""What a run reports while it goes, and when it ends."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from console.model.clock import LAST_SECOND
from console.model.record import Ref

Moment = Annotated[float, Meta(ge=0, le=LAST_SECOND)]
State = Literal["running", "waiting", "paused", "done", "skipped"]


class Update(Struct, frozen=True):
    step: int  # 0 is the backup and the Lease. One past the last is the verification.
    state: State
    text: str
    waited: float = 0
    timeout: float = 0
    done: int = 0  # Of a bulk step's `total`.
    total: int = 0


class DependentsListed(Struct, frozen=True, tag_field="entry", tag="listed"):
    """An entry of the journal: the objects that are to be deleted after their owner."""

    time: Moment
    owner: str  # Its UID.
    dependents: tuple[Ref, ...]


OnUpdate = Callable[[Update], None]


class Ending(StrEnum):
    """The values are those of the journal and of JSON output."""

    VERIFIED = "cured"
    UNDONE = "undone"
    NOT_UNDONE = "not-undone"  # Undo did what it could, and some of the run's effect stays.
    FAILED = "not-cured"  # No write is left to make, and the finding stayed or an operator does not work.
    NOT_VERIFIED = "not-verified"  # Every step was taken, and the result could not be read.
    STOPPED = "stopped"  # It can be resumed or undone.
    REFUSED = "refused"  # Nothing was changed.

    @property
    def ok(self) -> bool:
        return self in (Ending.VERIFIED, Ending.UNDONE)

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").lower()


class Stop(Exception):
    """The run cannot go on. The message says why."""


class Unmet(Stop):
    """What a step waited for did not come about."""


class TimedOut(Unmet):
    """A wait timed out, and OLM reported no failure."""
