"""Joins a source straight to a writer. Nothing is diagnosed or kept, so it can run for days."""

import threading
from collections.abc import Callable
from math import inf

from console.model.errors import CannotProceed
from console.model.events import Covered, Event, Notice, Opened, Read, Timing
from console.source import Source
from console.sources.recording.writer import RecordingWriter

_LOOK_FOR_FAILURE = 2.0


class Recorder:
    def __init__(self, source: Source, path: str, *, show_env: bool, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._source = source
        self._writer = RecordingWriter(path, show_env=show_env)
        self._lock = threading.Lock()
        self._failure: CannotProceed | None = None
        self._closed = False
        self._coverage: dict[tuple[str, str | None], Read] = {}
        self.live = False

    @property
    def changes(self) -> int:
        return self._writer.changes

    @property
    def unreadable_kinds(self) -> list[str]:
        return sorted({kind for (kind, _), read in self._coverage.items() if read in (Read.FORBIDDEN, Read.FAILED)})

    def start(self) -> None:
        self._source.start(self._receive)

    def run(self, seconds: float | None) -> None:
        """With no duration, until it is interrupted or the disk refuses."""
        clock = self._source.clock
        left = inf if seconds is None else seconds
        while left > 0 and not self._failure:
            clock.sleep(min(left, _LOOK_FOR_FAILURE))
            left -= _LOOK_FOR_FAILURE

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._failure:
            raise self._failure
        self._writer.close(self._source.clock.now() if self.live else 0.0)

    def _receive(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Opened):
                self.live = event.info.timing is Timing.LIVE
            elif isinstance(event, Covered):
                self._coverage[event.kind, event.namespace] = event.status
            elif isinstance(event, Notice):
                self._warn(event.text)
            if not (self._closed or self._failure):
                try:
                    self._writer.write(event)
                except CannotProceed as failure:
                    self._failure = failure  # This may be a watch's thread, which must not see it.
