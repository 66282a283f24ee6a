"""What every screen of the guide has: the cluster's name, the place in the guide, and the keys."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from widgets.bar import Bar
from widgets.key_bar import KeyBar
from widgets.look import ACCENT, BLANK, FAINT, GOOD, MUTED, WARNING, pill, spread, text

_STAGES = ("Choose", "Review", "Confirm", "Run", "Result")


class Place(NamedTuple):
    """Where a repair would happen."""

    cluster: str
    restriction: str  # Why nothing can be written there. Empty if it can.


class Banner(Bar):
    def __init__(self, place: Place, subject: str) -> None:
        super().__init__()
        self._place = place
        self.subject = subject

    def words(self, width: int) -> Content:
        cluster, restriction = self._place
        left = pill(cluster, ACCENT) + text(f"  {self.subject}", "bold")
        return spread(left, pill(restriction, WARNING) if restriction else BLANK, width)


class Trail(Bar):
    def __init__(self, place: Place, stage: str) -> None:
        super().__init__()
        self._stages = _STAGES[:2] if place.restriction else _STAGES
        self._here = _STAGES.index(stage)

    def words(self, width: int) -> Content:
        return text(" › ", FAINT).join(self._stage(number, name) for number, name in enumerate(self._stages))

    def _stage(self, number: int, name: str) -> Content:
        if number == self._here:
            return text(f"● {name}", f"{ACCENT} bold")
        return text("✔ ", GOOD) + text(name, MUTED) if number < self._here else text(name, FAINT)


class GuideScreen(Screen[None]):
    CSS_PATH = "guide.tcss"
    SCOPED_CSS = False
    STAGE: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "back")]

    def __init__(self, place: Place, subject: str, back: Callable[[], object]) -> None:
        super().__init__()
        self.place = place
        self.banner = Banner(place, subject)
        self.keys = KeyBar()
        self._back = back

    def panes(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.banner
        yield Trail(self.place, self.STAGE)
        with Container(id="body"):
            yield from self.panes()
        yield self.keys

    def action_back(self) -> None:
        # A key that was typed ahead may arrive after the guide has moved on.
        if self.is_active:
            self._back()

    def copy(self, words: str, what: str) -> None:
        self.app.copy_to_clipboard(words)
        self.app.notify(f"Copied {what}.")
