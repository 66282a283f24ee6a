"""A row of progress for each operator of a combined plan, and the selected one in full."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from textual.content import Content

from console.desired.apply import OperatorProgress, State
from console.desired.plan import ClusterPlan
from console.engine.outcome import describe_state
from console.model.kinds import Key
from console.model.masking import masked_text
from console.reports.desired_plan import follow_up_lines, headline
from widgets.formatting import ACCENT, ERROR, GOOD, MUTED, WARNING, block, fit, hanging, shortened, text
from widgets.guide.waits import wait_bar
from widgets.report_page import draw_lines
from widgets.row_list import RowList

_MARKS = {
    State.QUEUED: ("○", MUTED),
    State.RUNNING: ("▶", ACCENT),
    State.DONE: ("✔", GOOD),
    State.FAILED: ("✖", ERROR),
    State.ROLLED_BACK: ("↓", WARNING),
    State.STOPPED: ("▲", WARNING),
    State.SKIPPED: ("–", MUTED),
}
_STATE_WIDTH = 11
_WIDE = 110  # From this width, a row also has the namespace and the versions.


class ProgressRow(NamedTuple):
    id: Key
    change: str  # Such as "upgrade 1.0.0 → 1.1.0".
    progress: OperatorProgress
    message: str

    @property
    def state(self) -> Content:
        progress = self.progress
        is_on_hop = progress.state is State.RUNNING and progress.hops_done < progress.hops and progress.hops > 1
        words = f"hop {progress.hops_done + 1} of {progress.hops}" if is_on_hop else progress.state.value
        return text(words, _MARKS[progress.state][1])


class ProgressRows(RowList[ProgressRow]):
    def __init__(self, plan: ClusterPlan) -> None:
        super().__init__(classes="pane")
        self.border_title = text("Operators")
        self._changes = {change.key: headline(change) for change in plan.operators}
        self._lanes = [[goal.subject for goal in lane] for lane in plan.lanes]

    def show(self, operators: Iterable[OperatorProgress]) -> None:
        by_key = {progress.key: progress for progress in operators}
        self.replace_rows(
            [ProgressRow(key, self._changes[key], found, self._message(found, by_key)) for key, found in by_key.items()]
        )

    def _message(self, progress: OperatorProgress, others: Mapping[Key, OperatorProgress]) -> str:
        if progress.state is State.SKIPPED:
            return progress.text or "Not changed, because the run stopped before its turn."
        if progress.state is not State.QUEUED:
            return masked_text(progress.text)
        lane = next((lane for lane in self._lanes if progress.key in lane), [])
        running = (key.name for key in lane if key in others and others[key].state is State.RUNNING)
        return f"Waiting for {next(running, 'another operator')} to finish."

    def paint(self, row: ProgressRow, width: int) -> Content:
        def name(row: ProgressRow) -> str:
            return row.id.path if width >= _WIDE else row.id.name

        name_width = min(max(len(name(other)) for other in self.rows), width // 3)
        columns = [fit(text(shortened(name(row), name_width), "bold"), name_width), fit(row.state, _STATE_WIDTH)]
        if width >= _WIDE:
            columns.append(fit(text(row.change, MUTED), min(max(len(other.change) for other in self.rows), width // 4)))
        symbol, style = _MARKS[row.progress.state]
        return fit(text(f"{symbol} ", style) + Content("  ").join((*columns, text(row.message))), width)

    def first_in(self, *states: State) -> int | None:
        """Return the index of the first row that has the earliest of these states."""
        return next((at for state in states for at, row in enumerate(self.rows) if row.progress.state is state), None)


def progress_lines(row: ProgressRow, width: int) -> Iterator[Content]:
    progress, outcome = row.progress, row.progress.outcome
    yield from hanging("", text(f"{row.id.path}: ", "bold") + text(f"{row.change}  ", MUTED) + row.state, width)
    yield from hanging("", block(row.message), width)
    if progress.update:
        yield wait_bar(progress.update, width)
    if progress.state is State.RUNNING:
        return
    if 0 < progress.hops_done < progress.hops and progress.state is not State.ROLLED_BACK:
        yield text(f"Completed {progress.hops_done} of {progress.hops} hops.", MUTED)
    for done in describe_state(outcome.journal) if outcome and outcome.journal and not outcome.ok else ():
        yield from hanging("· ", block(done, MUTED), width)
    yield from draw_lines(follow_up_lines(progress), width)
