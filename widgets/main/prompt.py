"""The line on which a filter or a search is typed."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input, Label


class FilterPrompt(Horizontal):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel"), Binding("down,up", "close")]

    def __init__(self) -> None:
        super().__init__()
        self._field = Input(compact=True, select_on_focus=False, max_length=200)
        self._field.cursor_blink = False
        self._apply: Callable[[str], None] = lambda _: None
        self._back: Widget | None = None

    def compose(self) -> ComposeResult:
        yield Label("/ ")
        yield self._field

    def ask(self, about: str, words: str, apply: Callable[[str], None]) -> None:
        """Show the prompt, and call `apply` with the text as the user types."""
        self._apply, self._back = apply, self.screen.focused
        with self._field.prevent(Input.Changed):
            self._field.placeholder, self._field.value = about, words
        self._field.cursor_position = len(words)
        self.display = True
        self.screen.set_focus(self._field)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._apply(event.value.strip())

    def on_input_submitted(self) -> None:
        self.action_close()

    def on_descendant_blur(self) -> None:
        self.display = self.screen.focused is self._field

    def action_cancel(self) -> None:
        self._apply("")
        self.action_close()

    def action_close(self) -> None:
        self.screen.set_focus(self._back)
        self.display = False
