"""The cluster's time, from the Date headers of its answers: a laptop's clock may be minutes off."""

import threading
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

_SLEW = 0.1  # Seconds given back each second, when this clock is found to be ahead.


class ClusterClock:
    """After the first answer it never goes back."""

    def __init__(self, ticks: Callable[[], float] = time.monotonic) -> None:
        self.ticks = ticks
        self._lock = threading.Lock()
        self._read_at = ticks()
        self._offset = self._wanted = time.time() - self._read_at
        self._set = False

    def now(self) -> float:
        with self._lock:
            ticks = self.ticks()
            self._offset = max(self._wanted, self._offset - (ticks - self._read_at) * _SLEW)
            self._read_at = ticks
            return ticks + self._offset

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    def observe(self, date: str, asked: float) -> None:
        """The header was written between the ticks `asked` and now, and is cut to whole seconds."""
        if (parsed := parsedate_tz(date)) is None:
            return
        second = mktime_tz(parsed)
        with self._lock:
            self._wanted = min(max(self._wanted, second - self.ticks()), second + 1 - asked)
            if not self._set:
                self._offset, self._set = self._wanted, True
