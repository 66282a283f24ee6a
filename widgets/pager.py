"""Long text, wrapped to the pane's width, with a search."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from console.model.text import printable
from widgets.formatting import WARNING, text, wrap_offsets
from widgets.lines import Lines

Paint = Callable[[str], Content]


class Pager(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("n", "match(1)"), Binding("N", "match(-1)")]

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: list[str] = []
        self.search_text = ""
        self._paint: Paint = text
        self._pieces: list[tuple[str, int, int]] = []  # A row of the screen: its line, start and end.
        self._match = -1

    def show(self, lines: Sequence[str], paint: Paint = text) -> None:
        """Replace the text, and keep the scroll position."""
        self.lines, self._pieces, self._paint = [], [], paint
        self.extend(lines)

    def extend(self, lines: Sequence[str], most: int | None = None) -> None:
        """Append lines. If there are then more than `most`, drop the oldest."""
        added = [printable(line.replace("\n", " ")) for line in lines]
        self.lines += added
        self._pieces += self._folded(added)
        dropped = 0
        if most is not None and len(self.lines) > most:
            dropped = len(self._folded(self.lines[:-most]))
            del self.lines[:-most], self._pieces[:dropped]
            self._match -= dropped
        top = self.top
        self.redraw(len(self._pieces))
        if dropped:
            self.scroll_to_line(top - dropped)

    def search(self, words: str) -> None:
        self.search_text, self._match = words, self.top - 1
        self.action_match(1)

    def matches(self) -> list[int]:
        """Return the rows on which a match starts."""
        search_text = self.search_text.lower()
        return [
            index
            for index, (line, start, end) in enumerate(self._pieces if search_text else ())
            if search_text in line[start : end + len(search_text) - 1].lower()
        ]

    def action_match(self, by: int) -> None:
        if found := self.matches()[::by]:
            self._match = next((index for index in found if (index - self._match) * by > 0), found[0])
            self.scroll_to_line(self._match - 2)
        self.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "match" or bool(self.search_text)

    def line(self, index: int) -> Content:
        line, start, end = self._pieces[index]
        content = self._paint(line)
        if self.search_text:
            style = f"{WARNING} reverse" + (" bold underline" if index == self._match else "")
            content = content.highlight_regex(re.compile(re.escape(self.search_text), re.IGNORECASE), style=style)
        return content[start:end]

    def on_resize(self) -> None:
        self._pieces = self._folded(self.lines)
        self.redraw(len(self._pieces))

    def _folded(self, lines: Sequence[str]) -> list[tuple[str, int, int]]:
        width = self.width if self.width > 1 else 80
        return [(line, start, end) for line in lines for start, end in wrap_offsets(line, width)]
