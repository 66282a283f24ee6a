"""A few alternatives in a dialog, of which the tab key selects the next."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Static

from widgets.formatting import FAINT, key_hint, text


class Toggle(Static):
    def __init__(self, alternatives: Sequence[str]) -> None:
        super().__init__()
        self._alternatives = alternatives
        self._index = 0

    @property
    def selected(self) -> str:
        return self._alternatives[self._index]

    def on_mount(self) -> None:
        self._show()

    def select_next(self) -> None:
        self._index = (self._index + 1) % len(self._alternatives)
        self._show()

    def _show(self) -> None:
        parts = [
            text(f"◉\N{NO-BREAK SPACE}{name}") if name == self.selected else text(f"○\N{NO-BREAK SPACE}{name}", FAINT)
            for name in self._alternatives
        ]
        if len(parts) > 1:
            parts.append(key_hint("tab", "change"))
        self.update(Content("   ").join(parts))
