"""A recording as a source with controls. They never block: a thread of its own moves the cursor."""

import queue
import threading
import time as wall
from collections.abc import Callable
from functools import cached_property
from math import inf

from msgspec import Struct, structs

from console.model.errors import CannotProceed
from console.model.events import Emit, Event, Heartbeat, Notice
from console.model.kinds import Key
from console.model.logs import LogStream
from console.sources.files.source import FileSource
from console.timeline.cursor import RecordingCursor
from console.timeline.onsets import FindingOnset, onsets

SPEEDS = (0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 300.0)
TICK = 0.1


class ReplayState(Struct, frozen=True):
    time: float = 0.0
    start: float = 0.0
    end: float = 0.0
    playing: bool = False
    speed: float = 1.0
    finding: str = ""  # The id of the finding that was last jumped to.
    marks: tuple[float, ...] = ()  # When findings appear; known from the first jump.


class Replay:
    cluster = None
    catalogs = None

    def __init__(
        self, files: FileSource, namespace: str | None = None, stopwatch: Callable[[], float] = wall.monotonic
    ) -> None:
        self._files = files
        self._namespace = namespace
        self._stopwatch = stopwatch
        self._commands: queue.Queue[Callable[[], None]] = queue.Queue()
        self._closed = False
        self._ticked = 0.0
        self.clock = files.clock
        self.dynamic = files.dynamic
        self.state = ReplayState()

    def start(self, emit: Emit) -> None:
        """Play to the end, where the findings are those of `check`, and pause there."""
        self._listener = emit
        self._cursor = RecordingCursor(self._files.events, self._emit)
        self._cursor.rewind()
        self._cursor.seek()
        self._set(start=self._cursor.start, end=self._cursor.time, time=self._cursor.time)
        threading.Thread(target=self._serve, name="replay", daemon=True).start()
        emit(Heartbeat(self._cursor.time))

    def toggle(self) -> None:
        self._commands.put(self._toggle)

    def step(self, changes: int = 1) -> None:
        self._commands.put(lambda: self._pause_at(changes=max(0, self._cursor.changes + changes)))

    def faster(self, notches: int = 1) -> None:
        def shift() -> None:
            self._set(speed=SPEEDS[min(max(SPEEDS.index(self.state.speed) + notches, 0), len(SPEEDS) - 1)])

        self._commands.put(shift)

    def slower(self) -> None:
        self.faster(-1)

    def seek(self, time: float) -> None:
        self._commands.put(lambda: self._cursor.seek(time))

    def skip(self, seconds: float) -> None:
        self._commands.put(lambda: self._cursor.seek(self._cursor.time + seconds))

    def jump_to_finding(self, direction: int = 1) -> None:
        self._commands.put(lambda: self._jump(direction))

    def wait(self) -> None:
        """Block until the commands given so far are done."""
        self._commands.put(lambda: None)
        self._commands.join()

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> LogStream:
        return self._files.logs(pod, container, previous=previous)

    def close(self) -> None:
        self._closed = True
        self._commands.put(lambda: None)
        self._files.close()

    def _emit(self, event: Event) -> None:
        if self._closed:
            raise CannotProceed("The replay was closed.")
        self._listener(event)

    def _serve(self) -> None:
        while not self._closed:
            try:
                command = self._commands.get(timeout=TICK if self.state.playing else None)
            except queue.Empty:
                self._commands.put(lambda: None)
                continue
            try:
                self._advance()
                command()
                self._set(time=self._cursor.time)
                self._emit(Heartbeat(self._cursor.time))  # So that the new state is drawn.
            except CannotProceed as error:
                self._set(playing=False)
                if not self._closed:
                    self._listener(Notice(str(error)))
            finally:
                self._commands.task_done()

    def _advance(self) -> None:
        before, self._ticked = self._ticked, self._stopwatch()
        if self.state.playing:
            # Where the pipeline cannot keep up, the replay slows, and the controls still answer.
            self._cursor.seek(self._cursor.time + min(self._ticked - before, 1.0) * self.state.speed)
            self._set(playing=self._cursor.time < self.state.end)

    def _toggle(self) -> None:
        if not self.state.playing and self._cursor.time >= self.state.end:
            self._cursor.rewind()
        self._set(playing=not self.state.playing, finding="")

    def _pause_at(self, time: float = inf, changes: float = inf, finding: str = "") -> None:
        self._cursor.seek(time, changes)
        self._set(playing=False, finding=finding)

    @cached_property
    def _onsets(self) -> list[FindingOnset]:
        return onsets(self._files.events(), self._namespace)

    def _jump(self, direction: int) -> None:
        if ordered := self._onsets[:: 1 if direction > 0 else -1]:
            ahead = (onset for onset in ordered if (onset.time - self._cursor.time) * direction > 0)
            onset = next(ahead, ordered[0])
            self._pause_at(onset.time, finding=onset.finding)
            self._set(marks=tuple(onset.time for onset in self._onsets))

    def _set(self, **fields: object) -> None:
        self.state = structs.replace(self.state, **fields)
