"""What the detail pane asks of each of its tabs."""

from typing import ClassVar

from textual.containers import Vertical
from textual.widget import Widget

from widgets.key_bar import Hint
from widgets.selection import Selection


class Tab(Vertical):
    TITLE: ClassVar[str]
    HINTS: ClassVar[tuple[Hint, ...]] = ()
    WHOLE_SCREEN: ClassVar[bool] = False  # It is about the cluster, and has no title until it is opened.

    @property
    def focus_target(self) -> Widget:
        return next(child for child in self.children if child.can_focus)

    def follow(self, selection: Selection) -> None:
        """Called, while the tab is shown, for each new snapshot and each move of the cursor."""
        raise NotImplementedError

    def leave(self) -> None:
        """Another tab is shown."""

    def to_copy(self) -> tuple[str, str]:
        """What it is, and its text."""
        raise NotImplementedError
