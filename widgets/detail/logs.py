"""The Logs tab."""

import asyncio
import re
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from console.model.text import count
from console.session.session import Session
from widgets.background import off_thread
from widgets.detail.log_tail import MAX_LINES, LogTail
from widgets.detail.log_targets import LogTarget, log_targets
from widgets.detail.tab import Tab
from widgets.formatting import ERROR, FAINT, GOOD, INFO, MUTED, WARNING, hanging, justify, shortened, text
from widgets.page import Page
from widgets.pager import Pager
from widgets.picker import Choice, Picker
from widgets.selection import Selection

_REDRAW_SECONDS = 0.1
_STAMP = re.compile(r'(time="[^"]*"|\d{4}-\d\d-\d\dT\S+|[IWEF]\d{4} \S+)( time="[^"]*")?')
_LEVELS = (
    (re.compile(r'level"?[=:]"?(error|fatal)|\b(ERROR|FATAL)\b|(^|Z )([EF]\d{4} |panic:)'), ERROR),
    (re.compile(r'level"?[=:]"?warn|\bWARN|(^|Z )W\d{4} '), WARNING),
)


class LogPager(Pager):
    """A pager that follows the log for as long as it is scrolled to the end."""

    following = True

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.following = new_value >= self.max_scroll_y

    def append(self, lines: list[str]) -> None:
        following = self.following and not self.search_text
        self.extend(lines, MAX_LINES)
        if following:
            self.scroll_to_line(self.virtual_size.height)

    def on_resize(self) -> None:
        if self.following:
            self.call_next(self.append, [])


class LogsTab(Tab):
    TITLE = "Logs"
    HINTS = (("s", "container"), ("p", "previous log"), ("/", "search"), ("G", "follow"))
    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "choose"), Binding("p", "previous")]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._status, self._pager = Page(id="log-status"), LogPager()
        self._status.can_focus = False
        self._selection: Selection | None = None
        self._target: LogTarget | None = None
        self._previous = False

    def compose(self) -> ComposeResult:
        yield from (self._status, self._pager)

    def follow(self, selection: Selection) -> None:
        before, self._selection = self._selection, selection
        if before is None or before.key != selection.key:
            self._open(None, previous=False)

    def leave(self) -> None:
        self._selection = None
        self.workers.cancel_group(self, "follow")

    def to_copy(self) -> tuple[str, str]:
        return count(len(self._pager.lines), "line"), "\n".join(self._pager.lines)

    def action_previous(self) -> None:
        self._open(self._target, previous=not self._previous)

    @work(exclusive=True, group="choice")
    async def action_choose(self) -> None:
        targets = await off_thread(log_targets, self._session, self._selection) if self._selection else []
        choices = [Choice(str(number), target.title, target.note) for number, target in enumerate(targets)]

        def chosen(number: str | None) -> None:
            if number:
                self._open(targets[int(number)], previous=False)

        await self.app.push_screen(Picker("Show the log of", choices), chosen)

    def _open(self, target: LogTarget | None, *, previous: bool) -> None:
        self._target, self._previous = target, previous
        self._pager.show([], _paint)
        self._pager.following = True
        self._show_message(text("opening the log…", MUTED))
        self._stream()

    @work(exclusive=True, group="follow")
    async def _stream(self) -> None:
        await asyncio.sleep(_REDRAW_SECONDS)  # No request for each row that the cursor passes.
        if self._target is None and self._selection:
            self._target = next(iter(await off_thread(log_targets, self._session, self._selection)), None)
        if self._target is None:
            self._show_message(
                Content(), "There is no log to show: no pod was found for this object, or for OLM itself."
            )
            return
        tail = LogTail(self._session.source, self._target, previous=self._previous)
        self._show_message(
            text("● following", GOOD) if self._session.source.cluster else text("reading the log…", MUTED)
        )
        try:
            while lines := await off_thread(tail.take):
                self._pager.append(lines)
                await asyncio.sleep(_REDRAW_SECONDS)
        finally:
            off_thread(tail.close)
        kept = len(self._pager.lines)
        ending = f"ended, last {kept:,} lines" if kept == MAX_LINES else f"ended, {count(kept, 'line')}"
        self._show_message(text("✖ failed", ERROR) if tail.error else text(ending, MUTED), str(tail.error or ""))

    def _show_message(self, state: Content, problem: str = "") -> None:
        target = self._target
        right = text("before the last restart · " if self._previous else "", WARNING) + state

        def lines(width: int) -> list[Content]:
            title = text(shortened(target.title if target else "", width - right.cell_length - 1), f"{INFO} bold")
            note = (
                [text(f"Showing only {target.note} and its related objects", MUTED)] if target and target.about else []
            )
            return [justify(title, right, width), *note, *filter(None, hanging("", text(problem, WARNING), width))]

        self._status.lay_out(lines)


def _paint(line: str) -> Content:
    content = text(line, next((style for pattern, style in _LEVELS if pattern.search(line)), ""))
    return content.stylize(FAINT, 0, stamp.end()) if (stamp := _STAMP.match(line)) else content
