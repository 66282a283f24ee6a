"""The header: the cluster, the user, the age of the data, and the number of findings."""

from textual.content import Content

from console.graph.snapshot import Snapshot
from console.model.clock import format_age, format_time
from console.model.events import Timing
from console.model.findings import Severity
from console.model.text import count
from widgets.bar import Bar
from widgets.formatting import (
    ACCENT,
    ERROR,
    FAINT,
    GOOD,
    INFO,
    MUTED,
    WARNING,
    badge,
    justify,
    severity_style,
    shortened,
    text,
)

_DOT = text(" · ", FAINT)
_SHOW_AGE_AFTER_SECONDS = 5.0


class Header(Bar):
    def __init__(self, cluster: str, *, readonly: bool) -> None:
        super().__init__()
        self._cluster = cluster
        self._readonly = readonly
        self._snapshot: Snapshot | None = None
        self._now = 0.0

    def show(self, snapshot: Snapshot | None, now: float) -> None:
        self._snapshot, self._now = snapshot, now
        self.redraw()

    def content(self, width: int) -> Content:
        snapshot = self._snapshot
        right = Content(" ").join(self._state(snapshot) if snapshot else [])
        name = (snapshot and snapshot.source.name) or self._cluster
        room = width - right.cell_length - 2
        parts = {"name": text(shortened(name, room * 2 // 3 if snapshot else room), "bold")}
        if snapshot:
            parts |= _details(snapshot, self._now)
        brand = badge("olmconsole", ACCENT) + " " if width >= 100 or not name else Content()
        left = Content()
        for dispensable in ("operators", "user", "scope", ""):
            left = brand + _DOT.join(part for part in parts.values() if part)
            if left.cell_length <= room:
                break
            if dispensable == "user" and (user := parts.get("user")):
                parts["user"] = text(shortened(user.plain, max(8, len(user) - left.cell_length + room)), MUTED)
            else:
                parts.pop(dispensable, None)
        return justify(left, right, width)

    def _state(self, snapshot: Snapshot) -> list[Content]:
        totals = ((level, snapshot.total(level)) for level in Severity)
        state = [text(f"{level.symbol} {total} ", f"{severity_style(level)} bold") for level, total in totals if total]
        if snapshot.stale:
            since = min(entry.time for entry in snapshot.stale)
            state.append(badge(f"STALE {format_age(self._now - since)}", ERROR))
        if snapshot.source.type != "cluster" and snapshot.source.name:
            state.append(badge(snapshot.source.type.upper(), INFO))
        if self._readonly:
            state.append(badge("READ-ONLY", WARNING))
        return state


def _details(snapshot: Snapshot, now: float) -> dict[str, Content]:
    return {
        "user": text(snapshot.source.user, MUTED),
        "scope": text(f"in {snapshot.namespace}" if snapshot.namespace else "", MUTED),
        "freshness": _freshness(snapshot, now),
        "operators": text(count(snapshot.operators, "operator") if snapshot.synced else "", MUTED),
    }


def _freshness(snapshot: Snapshot, now: float) -> Content:
    if not snapshot.synced:
        return text("loading…", WARNING)
    if snapshot.source.timing is not Timing.LIVE:
        return text(format_time(snapshot.time).replace("T", " ") if snapshot.time else "time unknown", MUTED)
    if snapshot.stale:
        return text("reconnecting", ERROR)
    silence = now - snapshot.last_contact
    return text("● live", GOOD) + text(
        f" {format_age(silence)} ago" if silence >= _SHOW_AGE_AFTER_SECONDS else "", MUTED
    )
