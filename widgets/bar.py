"""A widget of one line, which is drawn again only when its words change."""

from textual.content import Content
from textual.widget import Widget

from widgets.look import BLANK


class Bar(Widget):
    ALLOW_SELECT = False
    _shown = BLANK

    def words(self, width: int) -> Content:
        raise NotImplementedError

    def render(self) -> Content:
        self._shown = self.words(self.size.width)
        return self._shown

    def redraw(self) -> None:
        if not self.words(self.size.width).is_same(self._shown):
            self.refresh()
