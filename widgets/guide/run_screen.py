"""What every screen with a run in progress does about abort, Ctrl-C, going back and quitting."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.key_bar import Hint


class RunScreen(GuideScreen):
    STAGE = "Run"
    CANNOT_LEAVE: ClassVar[str] = "A run is in progress. Press a to abort it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "abort"),
        Binding("ctrl+c,ctrl+q", "interrupt", priority=True),
    ]

    def __init__(self, target: TargetCluster, subject: str, abort: Callable[[], None]) -> None:
        super().__init__(target, subject, lambda: self.app.notify(self.CANNOT_LEAVE, severity="warning"))
        self.aborting = False
        self._abort = abort

    def redraw(self) -> None:
        raise NotImplementedError

    def show_keys(self, *hints: Hint) -> None:
        if self.aborting:
            self.keys.show(("ctrl+c", "quit without waiting"))
        else:
            self.keys.show(*hints, ("a", "abort"))

    def on_unmount(self) -> None:
        """Abort the run when the console exits, so that no further step starts. It can be resumed from its journal."""
        self._abort()

    def action_abort(self) -> None:
        self.aborting = True
        self._abort()
        self.redraw()

    def action_interrupt(self) -> None:
        """Abort the run on the first Ctrl-C. Quit on the second, without waiting for a server that does not answer."""
        if self.aborting:
            self.app.exit()
        else:
            self.action_abort()
