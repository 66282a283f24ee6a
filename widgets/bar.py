"""A widget of one line, which is redrawn only when its content changes."""

from textual.content import Content
from textual.widget import Widget

from widgets.formatting import BLANK


class Bar(Widget):
    ALLOW_SELECT = False
    _shown = BLANK

    def content(self, width: int) -> Content:
        raise NotImplementedError

    def render(self) -> Content:
        self._shown = self.content(self.size.width)
        return self._shown

    def redraw(self) -> None:
        if not self.content(self.size.width).is_same(self._shown):
            self.refresh()
