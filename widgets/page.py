"""A pane of text that is wrapped again whenever its width changes."""

from collections.abc import Callable, Iterable

from textual.content import Content

from widgets.lines import Lines

Layout = Callable[[int], Iterable[Content]]


class Page(Lines):
    def __init__(self, layout: Layout = lambda _: (), *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._lay_out = layout
        self._lines: list[Content] = []

    def lay_out(self, layout: Layout) -> None:
        self._lay_out = layout
        self._lines = list(layout(self.width - 1)) if self.width else []
        self.redraw(len(self._lines))

    def plain_text(self) -> str:
        """Return the text without wrapping, for pasting."""
        return "\n".join(line.plain.rstrip() for line in self._lay_out(2000))

    def line(self, index: int) -> Content:
        return self._lines[index]

    def on_resize(self) -> None:
        self.lay_out(self._lay_out)
