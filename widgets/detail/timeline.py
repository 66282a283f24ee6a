"""What happened, newest first, with the diff and the writer of the entry under the cursor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from console.model.clock import format_time
from console.model.errors import CannotProceed
from console.model.kinds import Key, short_kind
from console.model.text import one_line, printable
from console.timeline.entry import TimelineEntry
from console.timeline.repairs import repair_entries
from widgets.background import LatestJob, off_thread
from widgets.detail.tab import Tab
from widgets.formatting import (
    FAINT,
    GOOD,
    INFO,
    MUTED,
    WARNING,
    block,
    diff_line,
    fit,
    hanging,
    justify,
    shortened,
    text,
)
from widgets.page import Page
from widgets.row_list import RowList
from widgets.selection import Selection
from widgets.workspace import Workspace

_DAY = 86400
_SYMBOLS = {"created": "+", "deleted": "−", "uid": "↻", "repair": "✔", "event": "·"}


class EntryRow(NamedTuple):
    id: TimelineEntry


class Entries(RowList[EntryRow]):
    def paint(self, row: EntryRow, width: int) -> Content:
        entry, stamp = row.id, format_time(row.id.time)
        same_day = entry.time // _DAY == self.rows[0].id.time // _DAY
        style = WARNING if entry.warning else GOOD if entry.topic == "repair" else ""
        kind, room = f"{short_kind(entry.key.kind)} ", min(42, width // 3)
        left = Content.assemble(
            fit(text(stamp[11:19] if same_day else stamp[2:10], FAINT), 9),
            text("▲ " if entry.warning else f"{_SYMBOLS.get(entry.topic, '→')} ", style or MUTED),
            fit(text(kind, INFO) + text(shortened(entry.key.name, room - len(kind)), MUTED), room + 1),
            text(one_line(entry.text), style),
        )
        return justify(left, text(shortened(entry.manager, 24) if width >= 100 else "", FAINT), width)


class TimelineTab(Tab):
    TITLE = "Timeline"
    HINTS = (("T", "whole cluster"),)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._entries, self._note = Entries(), Page(classes="note")
        self._entries.when_empty = text("No events or changes have been seen for this selection.", MUTED)
        self._asked: tuple[int, frozenset[Key] | None] | None = None
        self._readings = LatestJob(self, self._show)

    def compose(self) -> ComposeResult:
        yield from (self._entries, self._note)

    def scope(self, selection: Selection) -> frozenset[Key] | None:
        if selection.operator:
            return frozenset(node.key for node in selection.operator.walk())
        if key := selection.key:
            return frozenset((key, *(node.key for node in selection.members)))
        return None

    def follow(self, selection: Selection) -> None:
        if self._asked is None:
            self._read_repairs()
        self._ask(self.scope(selection))

    def leave(self) -> None:
        self._asked = None

    def to_copy(self) -> tuple[str, str]:
        entries = (row.id for row in reversed(self._entries.rows))
        lines = (
            line
            for entry in entries
            for line in (
                f"{format_time(entry.time)} {entry.key}: {entry.text}",
                *(f"    {part}" for part in entry.diff),
            )
        )
        return "the timeline", printable("\n".join(lines))

    def on_row_list_moved(self) -> None:
        row = self._entries.current
        self._note.lay_out(lambda width: _entry_lines(row.id, width) if row else ())

    def _ask(self, keys: frozenset[Key] | None) -> None:
        timeline = self._workspace.timeline
        if (timeline.version, keys) != self._asked:
            self._asked = (timeline.version, keys)
            self._readings.request(lambda: timeline.entries(keys))

    @work(exclusive=True, group="repairs")
    async def _read_repairs(self) -> None:
        timeline, session = self._workspace.timeline, self._workspace.session
        try:
            await off_thread(lambda: timeline.set_repairs(repair_entries(session)))
        except CannotProceed as error:
            self.notify(f"Could not add your runs to the timeline. {error}", severity="warning")
        if self._asked:
            self._ask(self._asked[1])

    def _show(self, entries: Sequence[TimelineEntry]) -> None:
        at_newest = self._entries.cursor == 0
        self._entries.replace_rows([EntryRow(entry) for entry in reversed(entries)])
        self._entries.place_cursor(0 if at_newest else None)
        self.on_row_list_moved()


class ClusterTimelineTab(TimelineTab):
    TITLE = "Cluster timeline"
    HINTS = (("t", "selected operator"),)
    FULL_SCREEN = True

    def scope(self, selection: Selection) -> None:
        return None


def _entry_lines(entry: TimelineEntry, width: int) -> Iterator[Content]:
    yield from hanging(" ", text(f"{format_time(entry.time)}  ", FAINT) + text(str(entry.key), "bold"), width)
    origin = [f"written by {entry.manager}"] if entry.manager else []
    if entry.inferred:
        origin.append("inferred from the object's timestamps")
    yield from hanging(" ", block(entry.text) + text("".join(f" · {note}" for note in origin), MUTED), width)
    for line in entry.diff:
        yield from hanging(" ", diff_line(line), width)
