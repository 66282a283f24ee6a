"""A position in a recording that can be moved either way."""

from collections import deque
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from console.model.events import Change, Checkpoint, Covered, Emit, Event, Heartbeat, Restore, Synced

Events = Callable[[], Iterator[Event]]

# Only this much is held in memory. To go further back, the recording is read again from its start.
SEGMENT_CHANGES = 200
MOST_SEGMENTS = 64


class _Segment(NamedTuple):
    checkpoint: Checkpoint
    time: float
    changes: int
    events: list[Event]  # Played since the checkpoint.


class RecordingCursor:
    def __init__(self, events: Events, emit: Emit) -> None:
        self._events = events
        self._emit = emit
        self.start = self.time = 0.0
        self.changes = 0  # Played since the first view.
        self._segments: deque[_Segment] = deque(maxlen=MOST_SEGMENTS)
        self._ahead: deque[Event] = deque()  # Read, and not played.
        self._unread: Iterator[Event] = iter(())

    def rewind(self) -> None:
        """Go back to the first view. The recording's Opened event resets every listener."""
        self._unread, self.changes = self._events(), 0
        self._segments.clear()
        self._ahead.clear()
        for event in self._unread:
            self._emit(event)
            if isinstance(event, Synced):
                self.start = self.time = event.time
                break
        self._begin_segment()

    def seek(self, time: float = inf, changes: float = inf) -> None:
        """Play up to this time or this number of changes, whichever comes first."""
        if time < self.time or changes < self.changes:
            self._go_back(max(time, self.start), changes)
        while self.changes < changes and (event := self._ahead.popleft() if self._ahead else next(self._unread, None)):
            at = event.time if isinstance(event, Change | Covered | Heartbeat) else self.time
            if at > time:
                self._ahead.appendleft(event)
                self.time = max(self.time, time)
                break
            self.time = max(self.time, at)
            self.changes += isinstance(event, Change)
            self._emit(event)
            self._segments[-1].events.append(event)
            if self.changes - self._segments[-1].changes >= SEGMENT_CHANGES:
                self._begin_segment()
        self._emit(Heartbeat(self.time))

    def _begin_segment(self) -> None:
        self._segments.append(_Segment(Checkpoint({}), self.time, self.changes, []))
        self._emit(self._segments[-1].checkpoint)

    def _go_back(self, time: float, changes: float) -> None:
        while self._segments:
            segment = self._segments.pop()
            self._ahead.extendleft(reversed(segment.events))
            if segment.time <= time and segment.changes <= changes:
                self._segments.append(segment._replace(events=[]))
                self.time, self.changes = segment.time, segment.changes
                self._emit(Restore(segment.checkpoint))
                return
        self.rewind()
