"""A question and its answers: which remedy, which object, or what to do with an unfinished run."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content

from widgets.formatting import BLANK, MUTED, block, hanging, justify, text
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.page import Layout, Page
from widgets.row_list import RowList

_MAX_ROWS = 8


class Option(NamedTuple):
    id: str
    title: str
    about: Layout
    note: Content = BLANK


def prose(words: str, style: str = "") -> Layout:
    return lambda width: hanging("", block(words, style), width)


class AnswerList(RowList[Option]):
    def paint(self, row: Option, width: int) -> Content:
        return justify(text(f" {row.title}", "bold"), row.note, width)


class OptionsScreen(GuideScreen):
    STAGE = "Choose"
    AUTO_FOCUS = "AnswerList"

    def __init__(
        self,
        target: TargetCluster,
        subject: str,
        *,
        situation: Layout,
        question: str,
        options: Sequence[Option],
        chosen: Callable[[str], object],
        back: Callable[[], object],
    ) -> None:
        super().__init__(target, subject, back)
        self._situation = situation
        self._options = options
        self._chosen = chosen
        self.list = AnswerList(classes="pane")
        self.list.border_title = text(question)
        self.list.styles.height = min(len(options), _MAX_ROWS) + 2
        self._about = Page(classes="pane")

    def panes(self) -> ComposeResult:
        yield self.list
        yield self._about

    def on_mount(self) -> None:
        self.keys.show(("enter", "review the plan"), ("↑↓", "move"), ("tab", "scroll the text"), ("esc", "back"))
        self.offer(self._options)

    def offer(self, options: Sequence[Option]) -> None:
        self.list.replace_rows(options)
        self.explain()

    def explain(self) -> None:
        if option := self.list.current:
            self._about.set_title(text(option.id))
            self._about.lay_out(lambda width: self._lines(option, width))

    def on_row_list_moved(self) -> None:
        self.explain()

    def on_row_list_chosen(self) -> None:
        if self.list.current and self.is_active:
            self._chosen(self.list.current.id)

    def _lines(self, option: Option, width: int) -> Iterator[Content]:
        yield from option.about(width)
        yield from (BLANK, text("─" * width, "$border-blurred"), BLANK)
        yield from self._situation(width)
        yield from (BLANK, text("Nothing changes until you have reviewed and confirmed the plan.", MUTED))
