"""The position of a replay in its recording, and its controls."""

from collections.abc import Callable

from textual import events
from textual.content import Content

from console.model.clock import format_time
from console.timeline.replay import Replay
from widgets.bar import Bar
from widgets.formatting import ACCENT, ERROR, FAINT, GOOD, MUTED, WARNING, fit, text

_LEFT, _RIGHT = 27, 10


class ReplayBar(Bar):
    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay = replay
        self._jumped = ("", 0.0)

    def control(self, name: str) -> None:
        replay = self._replay
        controls: dict[str, Callable[[], None]] = {
            "play": replay.toggle,
            "step": lambda: replay.step(1),
            "step back": lambda: replay.step(-1),
            "faster": replay.faster,
            "slower": replay.slower,
            "next finding": lambda: replay.jump_to_finding(1),
            "previous finding": lambda: replay.jump_to_finding(-1),
        }
        controls[name]()

    def newly_jumped_to(self, time: float) -> str | None:
        """Return the id of the finding that the replay jumped to, once, when that moment's snapshot has arrived."""
        state = self._replay.state
        if state.time != time or (state.finding, time) == self._jumped:
            return None
        self._jumped = (state.finding, time)
        return state.finding

    def content(self, width: int) -> Content:
        state, cells = self._replay.state, max(2, width - _LEFT - _RIGHT)

        def cell(time: float) -> int:
            return round((cells - 1) * (time - state.start) / ((state.end - state.start) or 1))

        here, marks = cell(state.time), set(map(cell, state.marks))
        track = [("━", ACCENT) if at < here else ("─", FAINT) for at in range(cells)]
        for at, mark in (*((at, ("◆", ERROR)) for at in marks), (here, ("●", "bold"))):
            track[min(max(at, 0), cells - 1)] = mark
        status = text("▶ playing", f"{GOOD} bold") if state.playing else text("‖ paused ", f"{WARNING} bold")
        left = status + text(f" {state.speed:g}×".ljust(7), MUTED) + text(f"  {format_time(state.time)[11:19]}")
        return Content.assemble(fit(left, _LEFT), *track, text(f"  {format_time(state.end)[11:19]}", MUTED))

    def on_click(self, event: events.Click) -> None:
        state = self._replay.state
        along = (event.x - self.gutter.left - _LEFT) / max(1, self.size.width - _LEFT - _RIGHT - 1)
        if along < 0:
            self._replay.toggle()
        else:
            self._replay.seek(state.start + min(along, 1.0) * (state.end - state.start))
