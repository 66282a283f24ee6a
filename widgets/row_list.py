"""Rows with a cursor that stays on its row when they are replaced."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style

from widgets.formatting import ACCENT, BLANK, FAINT, hanging, text
from widgets.lines import Lines


class Identified(Protocol):
    @property
    def id(self) -> Hashable: ...


Row = TypeVar("Row", bound=Identified)


class RowList(Lines, Generic[Row]):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)"),
        Binding("up,k", "move(-1)"),
        Binding("pagedown,ctrl+f", "page(1)"),
        Binding("pageup,ctrl+b", "page(-1)"),
        Binding("home,g", "jump(0)"),
        Binding("end,G", "jump(-1)"),
        Binding("enter", "choose"),
    ]

    @dataclass
    class Moved(Message):
        """The user moved the cursor."""

        rows: "RowList[Any]"

    @dataclass
    class Chosen(Message):
        rows: "RowList[Any]"

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.when_empty = BLANK
        self._painted: dict[int, Content] = {}

    def paint(self, row: Row, width: int) -> Content:
        raise NotImplementedError

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def replace_rows(self, rows: Sequence[Row], *, repaint: bool = True) -> None:
        """Show these rows. Without `repaint`, a row that has not changed is not painted again."""
        before, offset = self.current, self.cursor - self.top
        kept = () if repaint else (at for at in self._painted if at < len(rows) and rows[at] == self.rows[at])
        self._painted = {at: self._painted[at] for at in kept}
        self.rows = rows
        found = self.index_of(before.id) if before else None
        moved = found is not None and found != self.cursor
        self.cursor = max(0, min(self.cursor, len(rows) - 1)) if found is None else found
        self.redraw(len(rows) or len(self._empty_lines()))
        if moved:
            self.scroll_to_line(self.cursor - offset)

    def index_of(self, id: Hashable) -> int | None:
        if self.cursor < len(self.rows) and self.rows[self.cursor].id == id:
            return self.cursor
        return next((index for index, row in enumerate(self.rows) if row.id == id), None)

    def place_cursor(self, index: int | None) -> None:
        """Move the cursor without posting `Moved`. None leaves it where it is."""
        if index is None or not self.rows:
            return
        before, self.cursor = self.cursor, max(0, min(index, len(self.rows) - 1))
        self.refresh_line(before)
        self.refresh_line(self.cursor)
        self._keep_cursor_in_view()

    def line(self, index: int) -> Content:
        if not self.rows:
            return next(iter(self._empty_lines()[index:]), BLANK)
        if index not in self._painted:
            self._painted[index] = self.paint(self.rows[index], self.width - 2)
        mark = text("▌", ACCENT if self.has_focus else FAINT) if index == self.cursor else Content(" ")
        return mark + self._painted[index]

    def line_style(self, index: int) -> Style:
        on_cursor = self.rows and index == self.cursor
        return self.get_visual_style("row-list--cursor") if on_cursor else self.visual_style

    def action_move(self, by: int) -> None:
        self.place_cursor(self.cursor + by)
        self.post_message(self.Moved(self))

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 1))

    def action_jump(self, to: int) -> None:
        self.action_move(to % max(1, len(self.rows)) - self.cursor)

    def action_choose(self) -> None:
        if self.rows:
            self.post_message(self.Chosen(self))

    def clicked(self, column: int, *, again: bool) -> None:
        if again:
            self.action_choose()

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot and (index := self.top + spot.y) < len(self.rows):
            self.action_jump(index)
            self.clicked(spot.x - 1, again=event.chain == 2)

    def on_resize(self) -> None:
        self.replace_rows(self.rows)
        self._keep_cursor_in_view()
        self.refresh()

    def _keep_cursor_in_view(self) -> None:
        if height := self.size.height:
            margin = min(2, (height - 1) // 3)
            self.scroll_to_line(max(self.cursor + margin + 1 - height, min(self.top, self.cursor - margin)))

    def _empty_lines(self) -> list[Content]:
        return hanging("  ", self.when_empty, self.width - 2)
