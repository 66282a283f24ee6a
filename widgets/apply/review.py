"""The review of a combined plan."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from console.desired.apply import ApplyOptions
from console.desired.plan import Action, ClusterPlan
from console.engine.refusal import NothingToDo, Refused
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.text import listing
from console.reports.desired_documents import PlanResult, plans_markdown
from console.reports.desired_plan import overview_lines, plan_body
from console.reports.lines import Line, Tone
from widgets.background import off_thread
from widgets.formatting import ERROR, GOOD, MUTED, WARNING, text
from widgets.guide.confirm import Confirm, ConfirmRequest
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.guide.options import prose
from widgets.report_page import ReportLines, ReportPage

MakePlan = Callable[[Callable[[str], None]], ClusterPlan]  # It reports what it is doing to its argument.

_STOP, _ROLL_BACK = "stop on failure", "stop and roll back on failure"


class ApplyReviewScreen(GuideScreen):
    STAGE = "Review"
    AUTO_FOCUS = "ReportPage"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "confirm", priority=True),
        Binding("v", "details"),
        Binding("x", "leave_out_blocked"),
        Binding("c", "copy"),
        Binding("r", "check"),
    ]

    @dataclass
    class Planning(Message):
        doing: str

    def __init__(
        self,
        target: TargetCluster,
        subject: str,
        *,
        make_plan: MakePlan,
        narrow_to: Callable[[Collection[Key]], object] | None,
        run: Callable[[ClusterPlan, ApplyOptions], object],
        back: Callable[[], object],
    ) -> None:
        super().__init__(target, subject, back)
        self._make_plan = make_plan
        self._narrow_to = narrow_to
        self._run = run
        self._plan: ClusterPlan | None = None
        self._planning = False
        self._page = ReportPage(classes="pane")
        self._page.border_title = text("Review")

    def panes(self) -> ComposeResult:
        yield self._page

    def on_mount(self) -> None:
        self.action_check()

    def action_check(self) -> None:
        if not self._planning:
            self._plan, self._planning = None, True
            self._page.show_text(prose("Reading the current state of the cluster…", MUTED))
            self._show_keys()
            self._check()

    @work
    async def _check(self) -> None:
        try:
            plan = await off_thread(self._make_plan, self._post_progress)
            self._page.show_report(await off_thread(ReportLines.of, partial(_review_lines, plan)))
            self._plan = plan
        except NothingToDo as nothing:
            self._page.show_text(prose(f"✔ {nothing}", GOOD))
        except (CannotProceed, Refused) as error:
            self._page.show_text(prose(f"✖ Could not create a plan. Nothing was changed.\n\n{error}", ERROR))
        self._planning = False
        self._show_keys()

    def _post_progress(self, doing: str) -> None:
        self.post_message(self.Planning(doing))

    def on_apply_review_screen_planning(self, message: Planning) -> None:
        if self._planning:
            self._page.show_text(prose(f"{message.doing}…", MUTED))

    @property
    def _not_blocked(self) -> list[Key]:
        """The operators that are left if those that block the plan are left out. Empty if none blocks it."""
        changes = self._plan.operators if self._plan and not self._plan.can_apply and self._narrow_to else ()
        return [change.key for change in changes if change.can_apply and change.action is not Action.NONE]

    def _show_keys(self) -> None:
        plan, keys = self._plan, []
        if plan and plan.can_apply and plan.has_changes and not self.target.restriction:
            keys.append(("enter", "confirm…"))
        if self._not_blocked:
            keys.append(("x", "leave out blocked"))
        if plan:
            keys += (*self._page.hints, ("c", "copy as Markdown"))
        if not self._planning:
            keys.append(("r", "check again"))
        self.keys.show(*keys, ("esc", "back"))

    def action_details(self) -> None:
        self._page.toggle_details()
        self._show_keys()

    def action_leave_out_blocked(self) -> None:
        if self._narrow_to and self._not_blocked and self.is_active:
            self._narrow_to(self._not_blocked)

    async def action_copy(self) -> None:
        if plan := self._plan:
            self.copy(await off_thread(plans_markdown, [PlanResult(plan.source.name, plan)]), "the plan as Markdown")

    def action_confirm(self) -> None:
        plan = self._plan
        if not (plan and plan.has_changes and self.is_active):
            return
        if self.target.restriction:
            self.app.notify(f"{self.target.why_not_writable} Press c to copy it.", severity="warning")
        elif not plan.can_apply:
            how = " Press x to continue with the other operators." if self._not_blocked else ""
            self.app.notify(f"{_blocked(plan)}{how}", severity="warning")
        else:
            self.app.push_screen(Confirm(_confirm_request(plan)), partial(self._confirmed, plan))

    def _confirmed(self, plan: ClusterPlan, mode: str | None) -> None:
        if mode:
            self._run(plan, ApplyOptions(rollback_on_failure=mode == _ROLL_BACK))


def _blocked(plan: ClusterPlan) -> str:
    names = listing(change.key.path for change in plan.operators if not change.can_apply)
    return f"This plan cannot run, because it is blocked for {names}."


def _review_lines(plan: ClusterPlan, *, verbose: bool) -> Iterator[Line]:
    """A pane is read from the top, so the totals and what blocks the plan come first."""
    yield Line(plan.summary, Tone.HEADING)
    if len(overview := list(overview_lines(plan))) > 1:
        yield from overview
    if not plan.can_apply:
        yield Line(_blocked(plan), Tone.ERROR)
    yield from plan_body(plan, verbose=verbose, blocked_first=True)


def _confirm_request(plan: ClusterPlan) -> ConfirmRequest:
    """A rollback deletes a CSV, so it needs the operator's name to be typed, as it does when it runs alone."""
    rollbacks = plan.with_action(Action.ROLLBACK)
    questions = [f"{change.key.path}: {question}" for change in plan.operators for question in change.questions]
    names = listing((change.key.name for change in plan.operators if change.action is not Action.NONE), 8)
    note = text(f"This changes {names}.", MUTED)
    if rollbacks:
        note += text(
            f" It rolls back {listing(change.key.path for change in rollbacks)}, which deletes objects.", WARNING
        )
    modes = (_STOP, _ROLL_BACK) if plan.with_action(Action.UPGRADE) else (_STOP,)
    return ConfirmRequest(
        plan.source.name, plan.summary, questions, note, modes, rollbacks[0].key.name if rollbacks else ""
    )
