"""How a combined plan ended for each operator."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from console.desired.apply import ApplyRun, State
from console.desired.plan import ClusterPlan
from console.engine.outcome import Outcome
from console.model.kinds import Key
from console.reports.desired_plan import result_lines, result_totals
from widgets.apply.operators import ProgressRows, progress_lines
from widgets.formatting import ERROR, GOOD, WARNING, badge, hanging, text
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.page import Page


class ApplyResultScreen(GuideScreen):
    STAGE = "Result"
    AUTO_FOCUS = "ProgressRows"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "back", priority=True),
        Binding("d", "details"),
        Binding("b", "roll_back"),
        Binding("r", "plan_again"),
        Binding("c", "copy"),
    ]

    def __init__(
        self,
        target: TargetCluster,
        plan: ClusterPlan,
        run: ApplyRun,
        *,
        details: Callable[[Key, Outcome], object],
        roll_back: Callable[[Key], object],
        plan_again: Callable[[], object],
        back: Callable[[], object],
    ) -> None:
        super().__init__(target, plan.summary, back)
        self._run = run
        self._details = details
        self._roll_back = roll_back
        self._plan_again = plan_again
        self._totals, self._rows, self._selected = Page(id="totals"), ProgressRows(plan), Page(classes="pane")
        self._totals.can_focus = False

    def panes(self) -> ComposeResult:
        yield from (self._totals, self._rows, self._selected)

    def on_mount(self) -> None:
        operators = self._run.progress.values()
        if self._run.ok:
            verdict = badge("✔ DONE", GOOD)
        elif any(progress.state in (State.FAILED, State.ROLLED_BACK) for progress in operators):
            verdict = badge("✖ FAILED", ERROR)
        else:
            verdict = badge("▲ STOPPED", WARNING)
        self._totals.lay_out(lambda width: hanging(verdict + " ", text(result_totals(operators), "bold"), width))
        self._rows.show(operators)
        self._rows.place_cursor(self._rows.first_in(State.FAILED, State.ROLLED_BACK, State.STOPPED))
        self.on_row_list_moved()

    @property
    def _outcome(self) -> Outcome | None:
        return self._rows.current.progress.outcome if self._rows.current else None

    def on_row_list_moved(self) -> None:
        row, outcome, keys = self._rows.current, self._outcome, []
        self._selected.lay_out(lambda width: progress_lines(row, width) if row else ())
        if outcome and outcome.rollbacks:
            keys.append(("b", "roll back"))
        if not self._run.ok:
            keys.append(("r", "plan again"))
        if outcome:
            keys.append(("d", "details and undo" if outcome.undoable else "details"))
        self.keys.show(*keys, ("c", "copy"), ("enter", "close"))

    def action_details(self) -> None:
        if self._rows.current and self._outcome and self.is_active:
            self._details(self._rows.current.id, self._outcome)

    def action_roll_back(self) -> None:
        if self._outcome and self._outcome.rollbacks and self.is_active:
            self._roll_back(self._outcome.rollbacks[0])

    def action_plan_again(self) -> None:
        if not self._run.ok and self.is_active:
            self._plan_again()

    def action_copy(self) -> None:
        self.copy("\n".join(line.plain for line in result_lines(self._run.progress.values())), "the result")
