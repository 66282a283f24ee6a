"""What a run tells while it goes, and when it ends."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal

from msgspec import Struct

State = Literal["running", "waiting", "paused", "done", "skipped"]


class Update(Struct, frozen=True):
    step: int  # 0 is the backup and the Lease. One past the last is the verification.
    state: State
    text: str
    waited: float = 0
    timeout: float = 0
    done: int = 0  # Of a bulk step's `total`.
    total: int = 0


Tell = Callable[[Update], None]


class Ending(StrEnum):
    CURED = "cured"
    UNDONE = "undone"
    NOT_CURED = "not-cured"  # Every step was taken, and the finding stayed or came back.
    STOPPED = "stopped"  # It can be resumed or undone.
    REFUSED = "refused"  # Nothing was changed.


class Stop(Exception):
    """The run cannot go on. The message says why."""
