"""A run as it happens: each step's state, what it waits for and for how long."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message

from console.engine.outcome import Outcome
from console.engine.run import Run
from console.engine.updates import Update
from widgets.background import off_thread
from widgets.formatting import ERROR, MUTED, WARNING, block, hanging, text
from widgets.guide.frame import TargetCluster
from widgets.guide.review import PreparedPlan
from widgets.guide.run_screen import RunScreen
from widgets.guide.steps import StepList, StepPage, StepRow, StepText, step_rows
from widgets.guide.waits import wait_bar
from widgets.page import Page

_BEFORE = StepText(
    "Saves a backup of every object that this run changes or deletes. A Lease stops other olmconsole runs from "
    "changing this namespace at the same time."
)
_AFTER = StepText("Checks that the problem is gone and that the operators are healthy, and that they stay healthy.")
_MAX_STATUS_LINES = 3


class ProgressScreen(RunScreen):
    CANNOT_LEAVE = "A run is in progress. Press p to pause it, or a to abort it."
    AUTO_FOCUS = "StepList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,space", "pause"),
        Binding("s", "step"),
    ]

    @dataclass
    class Updated(Message):
        update: Update

    def __init__(
        self, target: TargetCluster, prepared: PreparedPlan, run: Run, ended: Callable[[Outcome], object]
    ) -> None:
        super().__init__(target, prepared.proposal.title, run.abort)
        self._run = run
        self._ended = ended
        steps = step_rows(prepared.proposal.plan.steps if prepared.proposal.plan else ())
        rows = (
            StepRow(0, "Save a backup and lock the namespace"),
            *steps,
            StepRow(len(steps) + 1, "Verify the result"),
        )
        self._rows = [row._replace(state="") for row in rows]
        self._step_texts = [_BEFORE, *prepared.steps, _AFTER]
        self._update: Update | None = None
        self._list = StepList(classes="pane")
        self._now = Page(self._now_lines, id="now", classes="pane")
        self._step = StepPage(classes="pane")
        self._now.can_focus = False
        self._list.border_title = text("Steps")
        self._now.border_title = text("Current step")

    def panes(self) -> ComposeResult:
        with Vertical(id="course"):
            yield from (self._now, self._list)
        yield self._step

    def on_mount(self) -> None:
        self._list.replace_rows(self._rows)
        self.on_row_list_moved()
        self.redraw()
        self._execute()

    @work(group="follow")  # While it is paused, it has no end.
    async def _execute(self) -> None:
        self._ended(await off_thread(self._run.execute, self._post_update))

    def _post_update(self, update: Update) -> None:
        self.post_message(self.Updated(update))

    def on_progress_screen_updated(self, updated: Updated) -> None:
        before, update = self._update, updated.update
        self._update = update
        number = min(update.step, len(self._rows) - 1)
        for earlier in range(number):
            if self._rows[earlier].state != "skipped":
                self._rows[earlier] = self._rows[earlier]._replace(state="done")
        self._rows[number] = self._rows[number]._replace(state=update.state)
        self._list.replace_rows(list(self._rows))
        if before is None or before.step != update.step:
            self._list.place_cursor(number)
            self.on_row_list_moved()
        self.redraw()

    def on_row_list_moved(self) -> None:
        if row := self._list.current:
            self._step.show(row, self._step_texts[row.id])

    def redraw(self) -> None:
        self._now.lay_out(self._now_lines)
        pause = ("p", "continue") if self._run.paused else ("p", "pause")
        self.show_keys(pause, ("s", "run one step"), ("↑↓", "inspect a step"))

    def _now_lines(self, width: int) -> Iterator[Content]:
        update = self._update
        if self.aborting:
            yield text("Aborting. Waiting for the current step to stop safely…", f"{ERROR} bold")
            yield from hanging("", block(update.text if update else "", MUTED), width)[:2]
        elif update and update.state == "paused":
            yield text("Paused. Press p to continue, or s to run one step.", f"{WARNING} bold")
            yield from hanging("Next: ", text(self._rows[update.step].title), width)
        elif update:
            yield from hanging("", block(update.text, "bold"), width)[:_MAX_STATUS_LINES]
            yield wait_bar(update, width) + text("  will pause after this step" if self._run.paused else "", WARNING)
        else:
            yield text("Starting the run…", MUTED)

    def action_pause(self) -> None:
        self._run.proceed() if self._run.paused else self._run.pause()
        self.redraw()

    def action_step(self) -> None:
        self._run.step() if self._run.paused else self._run.pause()
        self.redraw()
