"""The base class of the detail pane's tabs."""

from collections.abc import Sequence
from typing import ClassVar

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from widgets.key_bar import Hint
from widgets.selection import Selection


class Tab(Vertical):
    TITLE: ClassVar[str]
    HINTS: ClassVar[tuple[Hint, ...]] = ()
    FULL_SCREEN: ClassVar[bool] = False  # It is about the cluster, and has no title until it is opened.

    class HintsChanged(Message):
        pass

    @property
    def hints(self) -> Sequence[Hint]:
        return self.HINTS

    @property
    def focus_target(self) -> Widget:
        return next(child for child in self.children if child.can_focus)

    def follow(self, selection: Selection) -> None:
        """Called, while the tab is shown, for each new snapshot and each move of the cursor."""
        raise NotImplementedError

    def leave(self) -> None:
        """Called when another tab is opened."""

    def to_copy(self) -> tuple[str, str]:
        """Return a description of what `c` copies, and the text to copy."""
        raise NotImplementedError
