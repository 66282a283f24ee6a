"""The review of a plan: what changes and what is at risk, with each step's diff and command one key away."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message

from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.engine.updates import OnUpdate, Update
from console.model.errors import CannotProceed
from console.model.text import count
from console.remedies.remedy import ChoiceNeeded
from console.reports.review import review
from console.reports.script import script
from widgets.background import off_thread
from widgets.formatting import ERROR, GOOD, MUTED, WARNING, block, hanging, text
from widgets.guide.confirm import Confirm, ConfirmRequest
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.guide.options import prose
from widgets.guide.steps import StepList, StepPage, StepText, command_line, step_rows
from widgets.guide.waits import wait_bar
from widgets.page import Page
from widgets.pager import Pager
from widgets.report_page import ReportLines, ReportPage

_ALL_STEPS, _STEP_BY_STEP = "run all steps", "pause after each step"


Propose = Callable[[OnUpdate], Proposal]  # It reports what it is waiting for to its argument.


class PreparedPlan(NamedTuple):
    proposal: Proposal
    steps: list[StepText]
    script: str
    review: ReportLines


class ReviewScreen(GuideScreen):
    STAGE = "Review"
    AUTO_FOCUS = "#overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "confirm", priority=True),
        Binding("tab", "next_pane(1)"),
        Binding("shift+tab", "next_pane(-1)"),
        Binding("v", "details"),
        Binding("c", "copy"),
        Binding("C", "copy_all"),
        Binding("r", "check"),
    ]

    @dataclass
    class Waiting(Message):
        update: Update

    def __init__(
        self,
        target: TargetCluster,
        subject: str,
        *,
        propose: Propose,
        ask: Callable[[ChoiceNeeded], object] | None,
        run: Callable[[PreparedPlan, bool], object],
        back: Callable[[], object],
    ) -> None:
        super().__init__(target, subject, back)
        self._propose = propose
        self._ask = ask
        self._run = run
        self._prepared: PreparedPlan | None = None
        self._planning = False
        self._overview = ReportPage(id="overview", classes="pane")
        self._list = StepList(classes="pane")
        self._step = StepPage(classes="pane")
        self._script = Pager(classes="pane")
        self._overview.border_title = text("Review")
        self._list.border_title = text("Steps")
        self._script.border_title = text("Equivalent commands")

    def panes(self) -> ComposeResult:
        yield self._overview
        with Vertical(id="details"):
            yield from (self._script,) if self.target.restriction else (self._list, self._step)

    def on_mount(self) -> None:
        self.set_class(not self.target.restriction, "-writable")
        self.action_check()

    def action_check(self) -> None:
        self._show(None)
        self._overview.lay_out(prose("Reading the current state of the cluster, and running the safety checks…", MUTED))
        self._check()

    @work(exclusive=True)
    async def _check(self) -> None:
        self._planning = True
        try:
            self._show(await off_thread(self._prepare))
        except ChoiceNeeded as choice:
            if self._ask is None:
                raise
            self._ask(choice)
        except NothingToDo as nothing:
            self._overview.lay_out(prose(f"✔ {nothing}", GOOD))
        except CannotProceed as error:
            self._overview.lay_out(prose(f"✖ Could not create a plan. Nothing was changed.\n\n{error}", ERROR))
        self._planning = False

    def _post_wait(self, update: Update) -> None:
        self.post_message(self.Waiting(update))

    def on_review_screen_waiting(self, message: Waiting) -> None:
        update = message.update
        if self._planning:
            self._overview.lay_out(lambda width: (*hanging("", block(update.text), width), wait_bar(update, width)))

    def _prepare(self) -> PreparedPlan:
        proposal = self._propose(self._post_wait)
        steps = [StepText.of(step, proposal.source) for step in proposal.plan.steps] if proposal.plan else []
        return PreparedPlan(proposal, steps, script(proposal), ReportLines.of(partial(review, proposal)))

    def _show(self, prepared: PreparedPlan | None) -> None:
        self._prepared = prepared
        self.set_class(bool(prepared and prepared.steps), "-planned")
        self._overview.show_text(lambda _: ())
        if prepared:
            self.title_bar.subject = prepared.proposal.title
            self.title_bar.redraw()
            self._overview.show_report(prepared.review)
        if prepared and prepared.proposal.plan and self.target.restriction:
            self._script.show(prepared.script.splitlines(), command_line)
        elif prepared and prepared.proposal.plan:
            self._list.styles.height = len(prepared.steps) + 2
            self._list.replace_rows(step_rows(prepared.proposal.plan.steps))
            self.on_row_list_moved()
        self._focus_pane(self._overview)

    def on_row_list_moved(self) -> None:
        if self._prepared and (row := self._list.current):
            self._step.show(row, self._prepared.steps[row.id - 1])

    def on_descendant_focus(self) -> None:
        self.set_class(self.focused is not self._overview, "-details")
        self._show_keys(self.focused is not self._overview)

    def action_next_pane(self, by: int) -> None:
        if self.has_class("-planned"):
            panes = [self._overview, *((self._script,) if self.target.restriction else (self._list, self._step))]
            here = next((number for number, pane in enumerate(panes) if pane is self.focused), 0)
            self._focus_pane(panes[(here + by) % len(panes)])

    def _focus_pane(self, pane: Page | Pager | StepList) -> None:
        """Focus a pane. A narrow screen shows either the overview or the details."""
        self.set_class(pane is not self._overview, "-details")
        self.set_focus(pane)
        self._show_keys(pane is not self._overview)

    def _show_keys(self, in_details: bool) -> None:
        keys = [("enter", "confirm…")] if self._prepared and self._prepared.proposal.runnable else []
        keys += self._overview.hints
        if self.has_class("-planned"):
            details = "commands" if self.target.restriction else "steps"
            keys.append(("tab", "next pane" if in_details else details))
            one_step = in_details and not self.target.restriction
            keys += [("c", "copy step"), ("C", "copy all")] if one_step else [("c", "copy commands")]
        self.keys.show(*keys, ("r", "check again"), ("esc", "back"))

    def action_details(self) -> None:
        self._overview.toggle_details()
        self._focus_pane(self._overview)

    def action_copy(self) -> None:
        if self._prepared and (row := self._list.current) and self.focused is not self._overview:
            self.copy(self._prepared.steps[row.id - 1].commands, f"the commands of step {row.id}")
        else:
            self.action_copy_all()

    def action_copy_all(self) -> None:
        if self._prepared:
            self.copy(self._prepared.script, "the whole plan")

    def action_confirm(self) -> None:
        prepared = self._prepared
        if prepared and prepared.proposal.runnable and self.is_active:
            self.app.push_screen(Confirm(_confirm_request(prepared)), partial(self._confirmed, prepared))
        elif prepared and self.target.restriction and not prepared.proposal.refused:
            self.app.notify(f"{self.target.why_not_writable} Press c to copy the commands.", severity="warning")

    def _confirmed(self, prepared: PreparedPlan, mode: str | None) -> None:
        if mode:
            self._run(prepared, mode == _STEP_BY_STEP)


def _confirm_request(prepared: PreparedPlan) -> ConfirmRequest:
    proposal = prepared.proposal
    return ConfirmRequest(
        proposal.cluster,
        f"{proposal.title} ({count(len(prepared.steps), 'step')})",
        proposal.questions,
        text("This plan deletes objects.", WARNING)
        if proposal.name_to_type
        else text("This plan deletes nothing.", MUTED),
        (_ALL_STEPS, _STEP_BY_STEP),
        proposal.name_to_type,
    )
