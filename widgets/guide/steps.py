"""A plan's steps as a list, and one step in full: its reason, its diff and its command."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from console.model.text import printable
from console.remedies.steps import Step, Wait
from console.remedies.wording.commands import commands
from console.remedies.wording.steps import diff, headline
from widgets.look import (
    ACCENT,
    BLANK,
    ERROR,
    FAINT,
    GOOD,
    INFO,
    MUTED,
    WARNING,
    diff_line,
    folds,
    hanging,
    heading,
    spread,
    text,
)
from widgets.page import Page
from widgets.row_list import RowList

_MOST_LINES = 300  # A bulk step can have thousands. The clipboard gets them all.
_MARKS = {
    "": ("○", FAINT),
    "running": ("▶", ACCENT),
    "waiting": ("◔", INFO),
    "paused": ("‖", WARNING),
    "done": ("✔", GOOD),
    "skipped": ("–", MUTED),
    "stopped": ("✖", ERROR),
}


class StepRow(NamedTuple):
    id: int  # As the runner numbers it.
    title: str
    step: Step | None = None  # None for what the engine does before and after every plan.
    state: str | None = None  # None until the run begins.


class Wording(NamedTuple):
    """Slow to make for a long plan, so never made on the UI thread."""

    why: str
    diff: tuple[str, ...] = ()
    commands: str = ""

    @classmethod
    def of(cls, step: Step) -> "Wording":
        return cls(f"Waits for {step.why}." if isinstance(step, Wait) else step.why, tuple(diff(step)), commands(step))


def step_rows(steps: tuple[Step, ...]) -> list[StepRow]:
    return [StepRow(number, headline(step), step) for number, step in enumerate(steps, 1)]


class StepList(RowList[StepRow]):
    def paint(self, row: StepRow, width: int) -> Content:
        number = text(f"{row.id:>2} " if row.step else "   ", FAINT)
        if row.state is None:
            return spread(number + text(row.title), BLANK, width)
        symbol, style = _MARKS[row.state]
        weight = MUTED if row.state in ("", "done", "skipped") else "bold"
        return spread(text(f"{symbol} ", style) + number + text(row.title, weight), text(row.state, style), width)


class StepPage(Page):
    def show(self, row: StepRow, wording: Wording) -> None:
        self.retitle(text(f"Step {row.id}" if row.step else "Every repair"))
        self.lay_out(lambda width: _lines(row, wording, width))
        self.put_at_top(0)


def _lines(row: StepRow, wording: Wording, width: int) -> Iterator[Content]:
    yield from hanging("", text(row.title, "bold"), width)
    yield from hanging("", text(wording.why, MUTED), width)
    if wording.diff:
        yield from (BLANK, heading("Change"))
        for line in wording.diff[:_MOST_LINES]:
            yield from _folded(line, diff_line(line), width)
        yield from _rest(len(wording.diff))
    if lines := wording.commands.splitlines():
        yield from (BLANK, heading("With kubectl"))
        for line in lines[:_MOST_LINES]:
            yield from _folded(line, command_line(line), width)
        yield from _rest(len(lines))


def command_line(line: str) -> Content:
    return text(line, MUTED if line.startswith("#") else INFO)


def _folded(line: str, painted: Content, width: int) -> Iterator[Content]:
    return (painted[start:end] for start, end in folds(printable(line), max(width, 8)))


def _rest(total: int) -> list[Content]:
    return [text(f"… and {total - _MOST_LINES:,} more lines", FAINT)] if total > _MOST_LINES else []
