"""The events that every source emits. The rest of the program sees nothing else of a source."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, Literal

import msgspec
from msgspec import Struct

from console.model.abridge import abridge
from console.model.fields import Json
from console.model.parsing import parse_record
from console.model.record import Record

ChangeType = Literal["ADDED", "MODIFIED", "DELETED"]


class Timing(StrEnum):
    LIVE = "live"  # The source's clock runs by itself.
    RECORDED = "recorded"  # Time moves with the events.
    SNAPSHOT = "snapshot"  # One moment, of which only a lower bound may be known.


class SourceInfo(Struct, frozen=True):
    type: Literal["cluster", "demo", "must-gather", "dump", "recording"]
    name: str
    timing: Timing
    user: str = ""
    server: str = ""
    flags: tuple[str, ...] = ()  # What chooses this source on a command line, quoted. Never a credential.
    namespace: str | None = None  # Of -n, where it limits what is read.


class Read(StrEnum):
    """How much of a kind was read."""

    COMPLETE = "complete"
    PARTIAL = "partial"
    FORBIDDEN = "forbidden"
    NOT_COLLECTED = "not-collected"
    NOT_INSTALLED = "not-installed"
    FAILED = "failed"
    STALE = "stale"  # It was read, and its watch is down. Reports call this partial.


class Opened(Struct, frozen=True):
    """Always first. A second one starts afresh, as when a replay goes back."""

    info: SourceInfo


class Change(Struct, frozen=True, gc=False):
    time: float
    type: ChangeType
    record: Record
    body: bytes  # The document as JSON, abridged where it is bulky and of no use.

    def document(self) -> Json:
        return msgspec.json.decode(self.body, type=Json)


class Covered(Struct, frozen=True):
    """How much of one kind was read, in one namespace or (None) in all. It is emitted after those objects."""

    time: float
    kind: str
    namespace: str | None
    status: Read
    detail: str = ""


class Synced(Struct, frozen=True):
    """The first view is complete, so diagnosis can begin."""

    time: float


class Heartbeat(Struct, frozen=True):
    """The source was connected at this time, and had no changes."""

    time: float


class Progress(Struct, frozen=True):
    text: str
    done: int = 0
    total: int = 0  # 0 if unknown.


class Notice(Struct, frozen=True):
    """Something that the user must be told, such as a file that could not be read."""

    text: str
    withdrawn: bool = False  # An earlier notice with this text is no longer true.


class Checkpoint(Struct, frozen=True):
    """In a replay: each listener leaves a copy of its state here, under a key of its own."""

    states: dict[object, Any]


class Restore(Struct, frozen=True):
    """In a replay: each listener goes back to its state at that checkpoint, and leaves the copy as it is."""

    checkpoint: Checkpoint


Event = Opened | Change | Covered | Synced | Heartbeat | Progress | Notice | Checkpoint | Restore
Emit = Callable[[Event], None]


def change(time: float, type: ChangeType, document: Json) -> Change | None:
    """Return the event, or None for a kind that olmconsole does not read. A Secret therefore never gets further."""
    record = parse_record(document)
    if record is None:
        return None
    return Change(time, type, record, msgspec.json.encode(abridge(record, document)))
