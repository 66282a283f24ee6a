"""A combined plan while it runs."""

from collections.abc import Callable, Iterator

from textual import work
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message

from console.desired.apply import ApplyRun, OperatorProgress, State
from console.desired.plan import ClusterPlan
from console.reports.desired_plan import result_totals
from widgets.apply.operators import ProgressRows, progress_lines
from widgets.background import off_thread
from widgets.formatting import ERROR, MUTED, WARNING, hanging, progress_bar, text
from widgets.guide.frame import TargetCluster
from widgets.guide.run_screen import RunScreen
from widgets.page import Page

_BAR_WIDTH = 16


class ApplyProgressScreen(RunScreen):
    AUTO_FOCUS = "ProgressRows"

    class Progressed(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, ApplyProgressScreen.Progressed)

    def __init__(self, target: TargetCluster, plan: ClusterPlan, run: ApplyRun, ended: Callable[[], object]) -> None:
        super().__init__(target, plan.summary, run.abort)
        self._run = run
        self._ended = ended
        self._totals, self._rows, self._selected = Page(id="totals"), ProgressRows(plan), Page(classes="pane")
        self._totals.can_focus = False
        self._cursor_moved = False

    def panes(self) -> ComposeResult:
        yield from (self._totals, self._rows, self._selected)

    def on_mount(self) -> None:
        self.redraw()
        self._execute()

    @work(group="follow")
    async def _execute(self) -> None:
        await off_thread(self._run.execute, self._post_progress)
        self._ended()

    def _post_progress(self, _: OperatorProgress) -> None:
        self.post_message(self.Progressed())

    def on_apply_progress_screen_progressed(self) -> None:
        self.redraw()

    def on_row_list_moved(self) -> None:
        self._cursor_moved = True
        self.redraw()

    def redraw(self) -> None:
        operators = list(self._run.progress.values())
        self._rows.show(operators)
        if not self._cursor_moved:
            self._rows.place_cursor(self._rows.first_in(State.FAILED, State.RUNNING))
        row = self._rows.current
        self._selected.lay_out(lambda width: progress_lines(row, width) if row else ())
        self._totals.lay_out(lambda width: self._total_lines(operators, width))
        self.show_keys(("↑↓", "select an operator"))

    def _total_lines(self, operators: list[OperatorProgress], width: int) -> Iterator[Content]:
        hops = [max(progress.hops, 1) for progress in operators]
        done = (
            total if each.state is State.DONE else each.hops_done for each, total in zip(operators, hops, strict=True)
        )
        yield progress_bar(sum(done) / sum(hops), _BAR_WIDTH) + text(f"  {result_totals(operators)}", MUTED)
        if self.aborting:
            yield from hanging(
                "", text("Aborting. Waiting for the current steps to stop safely…", f"{ERROR} bold"), width
            )
        elif any(progress.state in (State.FAILED, State.ROLLED_BACK) for progress in operators):
            note = "An operator failed, so nothing new starts. Waiting for the running hops to finish."
            yield from hanging("", text(note, WARNING), width)
