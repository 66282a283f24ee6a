"""Draws the reviews that the command line also prints: the summary first, and the details on one key."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from console.reports.lines import Line, Tone
from widgets.formatting import ACCENT, BLANK, ERROR, GOOD, INFO, MUTED, WARNING, hanging, text
from widgets.key_bar import Hint
from widgets.page import Layout, Page

_STYLES = {
    Tone.HEADING: f"{ACCENT} bold",
    Tone.PLAIN: "",
    Tone.MUTED: MUTED,
    Tone.GOOD: GOOD,
    Tone.WARNING: WARNING,
    Tone.QUESTION: INFO,
    Tone.ERROR: f"{ERROR} bold",
}


class ReportLines(NamedTuple):
    summary: Sequence[Line]
    details: Sequence[Line]

    @classmethod
    def of(cls, render: Callable[..., Iterable[Line]]) -> "ReportLines":
        """Call a renderer that takes `verbose` both ways. A long plan makes this too slow for the UI thread."""
        return cls(list(render(verbose=False)), list(render(verbose=True)))


class ReportPage(Page):
    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.report: ReportLines | None = None
        self._verbose = False

    @property
    def hints(self) -> list[Hint]:
        if self.report is None or self.report.summary == self.report.details:
            return []
        return [("v", "summary" if self._verbose else "details")]

    def show_report(self, report: ReportLines, *, verbose: bool = False) -> None:
        self.report, self._verbose = report, verbose
        self.lay_out(lambda width: draw_lines(report.details if verbose else report.summary, width))
        self.scroll_to_line(0)

    def show_text(self, layout: Layout) -> None:
        self.report = None
        self.lay_out(layout)

    def toggle_details(self) -> None:
        if self.report:
            self.show_report(self.report, verbose=not self._verbose)


def draw_lines(lines: Iterable[Line], width: int) -> Iterator[Content]:
    for line in lines:
        style = _STYLES[line.tone]
        yield from hanging(text(line.prefix, style), text(line.text, style), width) if line.text else [BLANK]
