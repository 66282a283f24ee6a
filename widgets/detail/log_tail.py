"""Reads a log on a thread of its own, and keeps only its newest lines."""

import threading
from collections import deque

from console.model.errors import CannotProceed
from console.model.logs import LogStream
from console.model.text import elided
from console.source import Source
from widgets.detail.log_targets import LogTarget

MAX_LINES = 5000
MAX_LINE_LENGTH = 2000


class LogTail:
    def __init__(self, source: Source, target: LogTarget, *, previous: bool) -> None:
        self.error: CannotProceed | None = None
        self._lines: deque[str] = deque(maxlen=MAX_LINES)
        self._changed = threading.Condition()
        self._stream: LogStream | None = None
        self._ended = False
        threading.Thread(target=self._read, args=(source, target, previous), daemon=True).start()

    def take(self) -> list[str]:
        """Wait for new lines and return them. The list is empty once the log has ended."""
        with self._changed:
            self._changed.wait_for(lambda: self._lines or self._ended)
            lines = list(self._lines)
            self._lines.clear()
            return lines

    def close(self) -> None:
        with self._changed:
            self._ended = True
            self._changed.notify()
        if self._stream:
            self._stream.close()

    def _read(self, source: Source, target: LogTarget, previous: bool) -> None:
        try:
            self._stream = source.logs(target.pod, target.container, previous=previous)
            for line in () if self._ended else filter(target.wants, self._stream):
                with self._changed:
                    self._lines.append(elided(line, MAX_LINE_LENGTH))
                    self._changed.notify()
        except CannotProceed as error:
            self.error = error
        finally:
            self.close()
