"""Choose one of many by typing: the command palette, and the lists of contexts, themes and logs."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from widgets.formatting import ACCENT, MUTED, justify, text
from widgets.row_list import RowList


class Choice(NamedTuple):
    id: str
    title: str
    note: str = ""


class Choices(RowList[Choice], can_focus=False):
    def paint(self, row: Choice, width: int) -> Content:
        return justify(text(f" {row.title}"), text(row.note, ACCENT), width)

    def clicked(self, column: int, *, again: bool) -> None:
        self.action_choose()


class Picker(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down,tab", "move(1)"),
        Binding("up,shift+tab", "move(-1)"),
    ]

    def __init__(self, heading: str, choices: Sequence[Choice]) -> None:
        super().__init__()
        self._heading = heading
        self._choices = choices
        self._list = Choices()
        self._list.when_empty = text("No matches.", MUTED)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = text(self._heading)
            dialog.border_subtitle = text("enter choose · esc close")
            field = Input(placeholder="Type to filter the list", compact=True)
            field.cursor_blink = False
            yield field
            yield self._list

    def on_mount(self) -> None:
        self._list.replace_rows(self._choices)

    def on_input_changed(self, event: Input.Changed) -> None:
        typed = event.value.lower().strip()
        found = [choice for choice in self._choices if all(word in choice.title.lower() for word in typed.split())]
        # An exact name comes first, or `prod` could not be told from `prod-eu`.
        found.sort(key=lambda choice: (choice.title.lower() != typed, not choice.title.lower().startswith(typed)))
        self._list.replace_rows(found)
        self._list.place_cursor(0)

    def action_move(self, by: int) -> None:
        self._list.action_move(by)

    def on_input_submitted(self) -> None:
        self._list.action_choose()

    def on_row_list_chosen(self) -> None:
        if self._list.current and self.is_active:
            self.dismiss(self._list.current.id)
