"""The plan before it runs: the overview beside its steps or, where nothing can be written, its commands."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.model.errors import CannotProceed
from console.remedies.remedy import ChoiceNeeded
from console.reports.script import script
from widgets.background import off_thread
from widgets.guide.confirm import Confirm, Pace
from widgets.guide.frame import GuideScreen, Place
from widgets.guide.options import prose
from widgets.guide.overview import overview_lines
from widgets.guide.steps import StepList, StepPage, StepText, command_line, step_rows
from widgets.look import ERROR, GOOD, MUTED, text
from widgets.page import Page
from widgets.pager import Pager

_MOST_ROWS = 14


class Prepared(NamedTuple):
    proposal: Proposal
    steps: list[StepText]
    script: str


class ReviewScreen(GuideScreen):
    STAGE = "Review"
    AUTO_FOCUS = "#overview"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "confirm", priority=True),
        Binding("tab", "turn(1)"),
        Binding("shift+tab", "turn(-1)"),
        Binding("c", "copy"),
        Binding("C", "copy_all"),
        Binding("r", "check"),
    ]

    def __init__(
        self,
        place: Place,
        subject: str,
        *,
        propose: Callable[[], Proposal],
        ask: Callable[[ChoiceNeeded], object] | None,
        run: Callable[[Prepared, Pace], object],
        back: Callable[[], object],
    ) -> None:
        super().__init__(place, subject, back)
        self._propose = propose
        self._ask = ask
        self._run = run
        self._prepared: Prepared | None = None
        self._overview = Page(id="overview", classes="pane")
        self._list = StepList(classes="pane")
        self._step = StepPage(classes="pane")
        self._script = Pager(classes="pane")
        self._overview.border_title = text("Plan")
        self._list.border_title = text("Steps")
        self._script.border_title = text("As commands")

    def panes(self) -> ComposeResult:
        yield self._overview
        with Vertical(id="details"):
            yield from (self._script,) if self.place.restriction else (self._list, self._step)

    def on_mount(self) -> None:
        self.action_check()

    def action_check(self) -> None:
        self._show(None)
        self._overview.lay_out(prose("Reading what is there now, and checking that this is safe…", MUTED))
        self._check()

    @work(exclusive=True)
    async def _check(self) -> None:
        try:
            self._show(await off_thread(self._prepare))
        except ChoiceNeeded as choice:
            if self._ask is None:
                raise
            self._ask(choice)
        except NothingToDo as nothing:
            self._overview.lay_out(prose(f"✔ {nothing}", GOOD))
        except CannotProceed as error:
            self._overview.lay_out(prose(f"✖ No plan could be made. Nothing was changed.\n\n{error}", ERROR))

    def _prepare(self) -> Prepared:
        proposal = self._propose()
        steps = [StepText.of(step, proposal.source) for step in proposal.plan.steps] if proposal.plan else []
        return Prepared(proposal, steps, script(proposal))

    def _show(self, prepared: Prepared | None) -> None:
        self._prepared = prepared
        self.set_class(bool(prepared and prepared.steps), "-planned")
        self._turn_to(self._overview)
        if prepared:
            self.banner.subject = prepared.proposal.title
            self.banner.redraw()
            self._overview.lay_out(lambda width: overview_lines(prepared.proposal, width))
        if prepared and prepared.proposal.plan and self.place.restriction:
            self._script.show(prepared.script.splitlines(), command_line)
        elif prepared and prepared.proposal.plan:
            self._list.styles.height = min(len(prepared.steps), _MOST_ROWS) + 2
            self._list.replace_rows(step_rows(prepared.proposal.plan.steps))
            self.on_row_list_moved()

    def on_row_list_moved(self) -> None:
        if self._prepared and (row := self._list.current):
            self._step.show(row, self._prepared.steps[row.id - 1])

    def on_descendant_focus(self) -> None:
        self._show_keys(self.focused is not self._overview)

    def action_turn(self, by: int) -> None:
        if self.has_class("-planned"):
            panes = [self._overview, *((self._script,) if self.place.restriction else (self._list, self._step))]
            here = next((number for number, pane in enumerate(panes) if pane is self.focused), 0)
            self._turn_to(panes[(here + by) % len(panes)])

    def _turn_to(self, pane: Page | Pager | StepList) -> None:
        """A narrow screen has room for the overview or for the details."""
        self.set_class(pane is not self._overview, "-details")
        self.set_focus(pane)
        self._show_keys(pane is not self._overview)

    def _show_keys(self, in_details: bool) -> None:
        keys = [("enter", "confirm…")] if self._prepared and self._prepared.proposal.runnable else []
        if self.has_class("-planned"):
            details = "commands" if self.place.restriction else "diffs and commands"
            keys.append(("tab", "next pane" if in_details else details))
            one_step = in_details and not self.place.restriction
            keys += [("c", "copy step"), ("C", "copy all")] if one_step else [("c", "copy commands")]
        self.keys.show(*keys, ("r", "check again"), ("esc", "back"))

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
            self.app.push_screen(Confirm(prepared.proposal), lambda pace: self._confirmed(prepared, pace))
        elif prepared and self.place.restriction and not prepared.proposal.refused:
            self.app.notify("Nothing can be written from here. Press c to copy the commands.", severity="warning")

    def _confirmed(self, prepared: Prepared, pace: Pace | None) -> None:
        if pace:
            self._run(prepared, pace)
