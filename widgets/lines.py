"""The base of every pane: only visible lines are made, and only changed ones are drawn again."""

from collections.abc import Hashable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from widgets.formatting import BLANK


class Lines(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down"),
        Binding("k", "scroll_up"),
        Binding("g", "scroll_home"),
        Binding("G", "scroll_end"),
        Binding("ctrl+f", "page_down"),
        Binding("ctrl+b", "page_up"),
    ]

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._strips: LRUCache[Hashable, Strip] = LRUCache(256)
        self._title = BLANK
        self._drawn: dict[int, Hashable] = {}

    def line(self, index: int) -> Content:
        raise NotImplementedError

    def line_style(self, index: int) -> Style:
        return self.visual_style

    @property
    def width(self) -> int:
        return self.scrollable_content_region.width

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    def redraw(self, count: int) -> None:
        """Set the number of lines, and repaint the visible lines that have changed."""
        if count != self.virtual_size.height:
            # Assigning it would lay the whole screen out again, which only a pane that grows with its lines needs.
            self.set_reactive(Lines.virtual_size, Size(0, count))
            if self.styles.height and self.styles.height.is_auto:
                self.refresh(layout=True)
            self.show_vertical_scrollbar = count > self.container_size.height
            self.vertical_scrollbar.window_virtual_size = count
            self.vertical_scrollbar.window_size = self.container_size.height
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)
        top, width = self.top, self.width  # Textual works them out anew each time.
        for y in range(self.size.height):
            if self._rendered(top + y, width)[0] != self._drawn.get(y):
                self.refresh_line(top + y)

    def set_title(self, title: Content) -> None:
        """Set the border's title if it differs, because Textual repaints the whole pane on every assignment."""
        if not title.is_same(self._title):
            self._title = self.border_title = title

    def scroll_to_line(self, index: int) -> None:
        self.scroll_to(y=index, animate=False, force=True)

    def render_line(self, y: int) -> Strip:
        cache_key, content, style = self._rendered(self.top + y, width := self.width)
        self._drawn[y] = cache_key
        if (strip := self._strips.get(cache_key)) is None:
            strip = Strip(content.render_segments(style)).adjust_cell_length(width, style.rich_style)
            self._strips[cache_key] = strip
        return strip

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def _rendered(self, index: int, width: int) -> tuple[Hashable, Content, Style]:
        content = self.line(index) if index < self.virtual_size.height else BLANK
        style = self.line_style(index)
        return (content.plain, tuple(content.spans), style, width), content, style
