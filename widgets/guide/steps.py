"""A plan's steps as a list, and one step in full: its reason, its diff and its command."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from console.engine.shell import subshell
from console.engine.steps import Step
from console.model.events import SourceInfo
from console.model.text import printable
from widgets.formatting import (
    ACCENT,
    BLANK,
    ERROR,
    FAINT,
    GOOD,
    INFO,
    MUTED,
    WARNING,
    diff_line,
    hanging,
    heading,
    justify,
    text,
    wrap_offsets,
)
from widgets.page import Page
from widgets.row_list import RowList

_MAX_LINES = 300  # A bulk step can have thousands. The clipboard gets them all.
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
    id: int  # As the executor numbers it.
    title: str
    step: Step | None = None  # None for what the engine does before and after every plan.
    state: str | None = None  # None until the run begins.


class StepText(NamedTuple):
    """A step's reason, diff and commands. They are slow to build for a long plan, so that happens off the UI thread."""

    why: str
    diff: tuple[str, ...] = ()
    commands: str = ""

    @classmethod
    def of(cls, step: Step, source: SourceInfo) -> "StepText":
        return cls(
            step.reason(),
            tuple(step.diff()),
            subshell(step.commands(), source) if source.type == "cluster" else step.commands(),
        )


def step_rows(steps: tuple[Step, ...]) -> list[StepRow]:
    return [StepRow(number, step.headline(), step) for number, step in enumerate(steps, 1)]


class StepList(RowList[StepRow]):
    def paint(self, row: StepRow, width: int) -> Content:
        number = text(f"{row.id:>2} " if row.step else "   ", FAINT)
        if row.state is None:
            return justify(number + text(row.title), BLANK, width)
        symbol, style = _MARKS[row.state]
        weight = MUTED if row.state in ("", "done", "skipped") else "bold"
        return justify(text(f"{symbol} ", style) + number + text(row.title, weight), text(row.state, style), width)


class StepPage(Page):
    def show(self, row: StepRow, step_text: StepText) -> None:
        self.set_title(text(f"Step {row.id}" if row.step else "Part of every run"))
        self.lay_out(lambda width: _lines(row, step_text, width))
        self.scroll_to_line(0)


def _lines(row: StepRow, step_text: StepText, width: int) -> Iterator[Content]:
    yield from hanging("", text(row.title, "bold"), width)
    yield from hanging("", text(step_text.why, MUTED), width)
    if step_text.diff:
        yield from (BLANK, heading("Change"))
        for line in step_text.diff[:_MAX_LINES]:
            yield from _folded(line, diff_line(line), width)
        yield from _rest(len(step_text.diff))
    if lines := step_text.commands.splitlines():
        yield from (BLANK, heading("Equivalent kubectl command"))
        for line in lines[:_MAX_LINES]:
            yield from _folded(line, command_line(line), width)
        yield from _rest(len(lines))


def command_line(line: str) -> Content:
    return text(line, MUTED if line.startswith("#") else INFO)


def _folded(line: str, painted: Content, width: int) -> Iterator[Content]:
    return (painted[start:end] for start, end in wrap_offsets(printable(line), max(width, 8)))


def _rest(total: int) -> list[Content]:
    return [text(f"… and {total - _MAX_LINES:,} more lines", FAINT)] if total > _MAX_LINES else []
