"""Time is seconds since the epoch, and is always injected."""

import time
from datetime import UTC, datetime
from typing import Protocol

LAST_SECOND = 253402300799  # Of the year 9999, where datetime ends.


class Clock(Protocol):
    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


def parse_time(text: str) -> float | None:
    """Read RFC 3339. Go's zero time, like anything unreadable, is no time."""
    try:
        moment = datetime.fromisoformat(text)
        seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
    return seconds if 0 < seconds < LAST_SECOND else None


def format_time(seconds: float, *, precise: bool = False) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="milliseconds" if precise else "seconds").replace("+00:00", "Z")


def format_age(seconds: float) -> str:
    for unit, size, start in (("d", 86400, 172800), ("h", 3600, 7200), ("m", 60, 120)):
        if seconds >= start:
            return f"{int(seconds // size)}{unit}"
    return f"{max(0, int(seconds))}s"


def latest(*times: float | None) -> float | None:
    return max((moment for moment in times if moment is not None), default=None)
