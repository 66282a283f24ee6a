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
from widgets.guide.frame import GuideScreen, Place
from widgets.guide.review import Prepared
from widgets.guide.steps import StepList, StepPage, StepRow, StepText, step_rows
from widgets.look import ERROR, MUTED, WARNING, block, hanging, meter, text
from widgets.page import Page

_BEFORE = StepText("All that may be lost is saved first. A Lease keeps anyone else from repairing this namespace now.")
_AFTER = StepText("A run has worked when its finding is gone and its operators work, and both stay so.")
_WIDEST_METER = 60


class ProgressScreen(GuideScreen):
    STAGE = "Run"
    AUTO_FOCUS = "StepList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,space", "pause"),
        Binding("s", "step"),
        Binding("a", "abort"),
        Binding("ctrl+c,ctrl+q", "interrupt", priority=True),
    ]

    @dataclass
    class Updated(Message):
        update: Update

    def __init__(self, place: Place, prepared: Prepared, run: Run, ended: Callable[[Outcome], object]) -> None:
        super().__init__(place, prepared.proposal.title, self._cannot_leave)
        self._run = run
        self._ended = ended
        steps = step_rows(prepared.proposal.plan.steps if prepared.proposal.plan else ())
        rows = (StepRow(0, "Back up, and hold the Lease"), *steps, StepRow(len(steps) + 1, "Verify"))
        self._rows = [row._replace(state="") for row in rows]
        self._step_texts = [_BEFORE, *prepared.steps, _AFTER]
        self._update: Update | None = None
        self._aborting = False
        self._list = StepList(classes="pane")
        self._now = Page(self._now_lines, id="now", classes="pane")
        self._step = StepPage(classes="pane")
        self._now.can_focus = False
        self._list.border_title = text("Steps")
        self._now.border_title = text("Now")

    def panes(self) -> ComposeResult:
        with Vertical(id="course"):
            yield from (self._now, self._list)
        yield self._step

    def on_mount(self) -> None:
        self._list.replace_rows(self._rows)
        self.on_row_list_moved()
        self._redraw()
        self._execute()

    def on_unmount(self) -> None:
        """However the console ends, no further step starts. The journal has all that resume needs."""
        self._run.abort()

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
        self._redraw()

    def on_row_list_moved(self) -> None:
        if row := self._list.current:
            self._step.show(row, self._step_texts[row.id])

    def _redraw(self) -> None:
        self._now.lay_out(self._now_lines)
        if self._aborting:
            self.keys.show(("ctrl+c", "quit without waiting"))
        else:
            pause = ("p", "run on") if self._run.paused else ("p", "pause")
            self.keys.show(pause, ("s", "one step"), ("↑↓", "look at a step"), ("a", "abort"))

    def _now_lines(self, width: int) -> Iterator[Content]:
        update = self._update
        if self._aborting:
            yield text("Stopping as soon as that is safe…", f"{ERROR} bold")
        elif update and update.state == "paused":
            yield text("Paused. Nothing happens until you press s or p.", f"{WARNING} bold")
            yield from hanging("Next: ", text(self._rows[update.step].title), width)
        elif update:
            yield from hanging("", block(update.text, "bold"), width)[:2]
            yield _measure(update, width) + text("  pauses after this step" if self._run.paused else "", WARNING)

    def action_pause(self) -> None:
        self._run.proceed() if self._run.paused else self._run.pause()
        self._redraw()

    def action_step(self) -> None:
        self._run.step() if self._run.paused else self._run.pause()
        self._redraw()

    def action_abort(self) -> None:
        self._aborting = True
        self._run.abort()
        self._redraw()

    def action_interrupt(self) -> None:
        """The first stops the run and shows how it left the cluster. The second does not wait for a dead server."""
        self.app.exit() if self._aborting else self.action_abort()

    def _cannot_leave(self) -> None:
        self.app.notify("A run is under way. Press p to pause it, or a to abort.", severity="warning")


def _measure(update: Update, width: int) -> Content:
    room = min(width - 44, _WIDEST_METER)
    if update.total:
        return meter(update.done / update.total, room) + text(f"  {update.done:,} of {update.total:,}", MUTED)
    if update.timeout:
        return meter(update.waited / update.timeout, room) + text(
            f"  {update.waited:.0f} s of {update.timeout:.0f} s", MUTED
        )
    return Content()
