"""All that a session has seen, within a bound on memory, ready to be saved as a recording."""

import threading
import zlib
from collections import deque
from contextlib import closing
from copy import copy
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from console.model.clock import format_time
from console.model.errors import CannotProceed
from console.model.events import (
    Change,
    ChangeType,
    Checkpoint,
    Covered,
    Event,
    Heartbeat,
    Notice,
    Opened,
    Restore,
    Synced,
)
from console.model.kinds import Key
from console.sources.recording.writer import RecordingWriter

BUDGET = 24 * 2**20  # Of compressed events.
_BATCH = 256 * 2**10
_OVERHEAD = 100
_MOST_NOTICES = 200


class _Seen(NamedTuple):
    """A change without its record, or (with no type) a change of coverage."""

    time: float
    type: ChangeType | None
    key: Key
    uid: str
    body: bytes


class Retention:
    """Past the budget, the oldest events fold into a baseline: the state at the time that the rest begin."""

    def __init__(self, budget: int = BUDGET) -> None:
        self._budget = budget
        self._lock = threading.Lock()
        self._start_afresh(None)

    def _start_afresh(self, opened: Opened | None) -> None:
        self._opened = opened
        self._baseline: dict[Key, _Seen] = {}
        self._baseline_time: float | None = None  # Set once the first view is whole.
        self._batches: deque[bytes] = deque()
        self._recent: list[_Seen] = []
        self._notices: dict[str, None] = {}
        self._packed = self._unpacked = 0
        self._time = 0.0
        self._folded = False

    def observe(self, event: Event, _store: object = None) -> None:
        with self._lock:
            match event:
                case Opened():
                    self._start_afresh(event)
                case Change():
                    self._keep(_Seen(event.time, event.type, event.record.key, event.record.uid, event.body))
                case Covered():
                    place = Key(event.kind, event.namespace or "", "")
                    self._keep(_Seen(event.time, None, place, "", msgspec.json.encode(event)))
                case Synced() if self._baseline_time is None:
                    self._baseline_time = self._time = max(self._time, event.time)
                case Heartbeat():
                    self._time = max(self._time, event.time)
                case Notice(withdrawn=True):
                    self._notices.pop(event.text, None)
                case Notice() if len(self._notices) < _MOST_NOTICES:
                    self._notices[event.text] = None
                case Checkpoint():
                    event.states[self] = {name: copy(held) for name, held in vars(self).items() if name != "_lock"}
                case Restore():
                    vars(self).update({name: copy(held) for name, held in event.checkpoint.states[self].items()})

    def _keep(self, seen: _Seen) -> None:
        self._time = max(self._time, seen.time)
        if self._baseline_time is None:
            self._fold(seen)
            return
        self._recent.append(seen)
        self._unpacked += len(seen.body) + _OVERHEAD
        if self._unpacked < min(_BATCH, self._budget):
            return
        self._batches.append(zlib.compress(msgspec.msgpack.encode(self._recent), 1))
        self._packed += len(self._batches[-1])
        self._recent, self._unpacked = [], 0
        while self._packed > self._budget:
            self._packed -= len(self._batches[0])
            for old in _unpack(self._batches.popleft()):
                self._fold(old)
                self._baseline_time, self._folded = max(self._baseline_time, old.time), True

    def _fold(self, seen: _Seen) -> None:
        if seen.type != "DELETED":
            self._baseline[seen.key] = seen
        elif (held := self._baseline.get(seen.key)) and (held.uid == seen.uid or not (held.uid and seen.uid)):
            del self._baseline[seen.key]

    def save(self, path: str | Path, *, show_env: bool = False) -> None:
        with self._lock:
            opened, since, end, notices = self._opened, self._baseline_time, self._time, list(self._notices)
            baseline, batches, recent = list(self._baseline.values()), list(self._batches), list(self._recent)
            folded = self._folded
        if opened is None or since is None:
            raise CannotProceed("There is nothing to save yet.", "Wait until the first view has loaded.")
        if folded:
            notices.append(
                f"To limit memory use, changes before {format_time(since)} were merged into the initial state."
            )
        with closing(RecordingWriter(path, show_env=show_env)) as writer:
            writer.write(opened)
            for notice in notices:
                writer.write(Notice(notice))
            for seen in sorted(baseline, key=lambda seen: seen.type is None):
                _write(writer, seen._replace(time=since, type=seen.type and "ADDED"))
            writer.write(Synced(since))
            for seen in chain(chain.from_iterable(map(_unpack, batches)), recent):
                _write(writer, seen)
            writer.write(Heartbeat(end))


def _unpack(batch: bytes) -> list[_Seen]:
    return msgspec.msgpack.decode(zlib.decompress(batch), type=list[_Seen])


def _write(writer: RecordingWriter, seen: _Seen) -> None:
    if seen.type:
        writer.write_change(seen.time, seen.type, seen.body)
    else:
        writer.write(msgspec.structs.replace(msgspec.json.decode(seen.body, type=Covered), time=seen.time))
