"""Which cluster this is, as whom, how fresh, and how much is wrong."""

from textual.content import Content

from console.graph.picture import Picture
from console.model.clock import format_age, format_time
from console.model.events import Timing
from console.model.findings import Severity
from console.model.text import count
from widgets.bar import Bar
from widgets.look import ACCENT, ERROR, FAINT, GOOD, INFO, MUTED, WARNING, pill, severity_style, shortened, spread, text

_DOT = text(" · ", FAINT)
_RECENT = 5.0


class Header(Bar):
    def __init__(self, cluster: str, *, readonly: bool) -> None:
        super().__init__()
        self._cluster = cluster
        self._readonly = readonly
        self._picture: Picture | None = None
        self._now = 0.0

    def show(self, picture: Picture | None, now: float) -> None:
        self._picture, self._now = picture, now
        self.redraw()

    def words(self, width: int) -> Content:
        picture = self._picture
        right = Content(" ").join(self._state(picture) if picture else [])
        name = (picture and picture.source.name) or self._cluster
        room = width - right.cell_length - 2
        parts = {"name": text(shortened(name, room * 2 // 3 if picture else room), "bold")}
        if picture:
            parts |= _details(picture, self._now)
        brand = pill("olmconsole", ACCENT) + " " if width >= 100 or not name else Content()
        left = Content()
        for dispensable in ("operators", "user", "scope", ""):
            left = brand + _DOT.join(part for part in parts.values() if part)
            if left.cell_length <= room:
                break
            if dispensable == "user" and (user := parts.get("user")):
                parts["user"] = text(shortened(user.plain, max(8, len(user) - left.cell_length + room)), MUTED)
            else:
                parts.pop(dispensable, None)
        return spread(left, right, width)

    def _state(self, picture: Picture) -> list[Content]:
        totals = ((each, picture.total(each)) for each in Severity)
        state = [text(f"{each.symbol} {total} ", f"{severity_style(each)} bold") for each, total in totals if total]
        if picture.stale:
            since = min(entry.time for entry in picture.stale)
            state.append(pill(f"STALE {format_age(self._now - since)}", ERROR))
        if picture.source.type != "cluster" and picture.source.name:
            state.append(pill(picture.source.type.upper(), INFO))
        if self._readonly:
            state.append(pill("READ-ONLY", WARNING))
        return state


def _details(picture: Picture, now: float) -> dict[str, Content]:
    return {
        "user": text(picture.source.user, MUTED),
        "scope": text(f"in {picture.namespace}" if picture.namespace else "", MUTED),
        "freshness": _freshness(picture, now),
        "operators": text(count(picture.operators, "operator") if picture.synced else "", MUTED),
    }


def _freshness(picture: Picture, now: float) -> Content:
    if not picture.synced:
        return text("reading…", WARNING)
    if picture.source.timing is not Timing.LIVE:
        return text(format_time(picture.time).replace("T", " ") if picture.time else "undated", MUTED)
    if picture.stale:
        return text("reconnecting", ERROR)
    silence = now - picture.last_contact
    return text("● live", GOOD) + text(f" {format_age(silence)} ago" * (silence >= _RECENT), MUTED)
