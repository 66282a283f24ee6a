"""A position in a recording that can be moved either way. Only the next event is held in memory."""

from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from console.model.events import Change, Covered, Emit, Event, Heartbeat, Synced
from console.session.pipeline import Pipeline

Events = Callable[[], Iterator[Event]]


class Tape:
    def __init__(self, events: Events, emit: Emit) -> None:
        self._events = events
        self._emit = emit
        self.start = self.time = 0.0
        self.changes = 0  # Played since the first view.
        self._rest: Iterator[Event] = iter(())
        self._next: Event | None = None

    def rewind(self) -> None:
        """To the first view. The recording's Opened makes all who listen start afresh."""
        self._rest, self.changes = self._events(), 0
        for event in self._rest:
            self._emit(event)
            if isinstance(event, Synced):
                self.start = self.time = event.time
                break
        self._next = next(self._rest, None)

    def seek(self, time: float = inf, changes: float = inf) -> None:
        """Play up to this time or this number of changes, whichever comes first."""
        if time < self.time or changes < self.changes:
            self.rewind()
        while self._next and self.changes < changes:
            at = self._next.time if isinstance(self._next, Change | Covered | Heartbeat) else self.time
            if at > time:
                self.time = max(self.time, time)
                break
            self.time = max(self.time, at)
            self.changes += isinstance(self._next, Change)
            self._emit(self._next)
            self._next = next(self._rest, None)
        self._emit(Heartbeat(self.time))


class Onset(NamedTuple):
    time: float
    finding: str


class _Scout(Pipeline):
    def __init__(self, namespace: str | None) -> None:
        super().__init__()
        self.onsets: list[Onset] = []
        self._wanted = namespace
        self._known: set[str] = set()

    def evaluate(self, now: float = 0.0) -> None:
        super().evaluate(now)
        active = self.diagnosis.active
        for id in sorted(active.keys() - self._known, key=lambda id: (active[id].caused_by is not None, id)):
            if self._wanted in (None, active[id].object.key.namespace):
                self.onsets.append(Onset(self.now, id))
                break
        self._known = set(active)


def onsets(events: Iterator[Event], namespace: str | None) -> list[Onset]:
    """The moments at which findings appear, by a run through a pipeline of their own."""
    scout = _Scout(namespace)
    for event in events:
        scout.apply(event)
    scout.evaluate()
    return scout.onsets
