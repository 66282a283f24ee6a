"""What every screen of the guide has: the cluster's name, the current stage, and the keys."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from console.session.session import Session
from widgets.bar import Bar
from widgets.formatting import ACCENT, BLANK, FAINT, GOOD, MUTED, WARNING, badge, justify, text
from widgets.key_bar import KeyBar

_STAGES = ("Choose", "Review", "Confirm", "Run", "Result")
_NO_CLUSTER = "NO CLUSTER"


class TargetCluster(NamedTuple):
    """The cluster that a run would change."""

    cluster: str
    restriction: str  # Why nothing can be written there. Empty if it can.

    @classmethod
    def of(cls, session: Session) -> "TargetCluster":
        if (cluster := session.source.cluster) is None:
            return cls("files", _NO_CLUSTER)
        return cls(cluster.name, "READ-ONLY" if cluster.readonly else "")

    @property
    def why_not_writable(self) -> str:
        if self.restriction == _NO_CLUSTER:
            return "This plan cannot run, because olmconsole is reading files and not a cluster."
        return "This plan cannot run, because olmconsole is in read-only mode."


class TitleBar(Bar):
    def __init__(self, target: TargetCluster, subject: str) -> None:
        super().__init__()
        self.target = target
        self.subject = subject

    def content(self, width: int) -> Content:
        cluster, restriction = self.target
        left = badge(cluster, ACCENT) + text(f"  {self.subject}", "bold")
        return justify(left, badge(restriction, WARNING) if restriction else BLANK, width)


class StageBar(Bar):
    def __init__(self, target: TargetCluster, stage: str) -> None:
        super().__init__()
        self._stages = _STAGES[:2] if target.restriction else _STAGES
        self._here = _STAGES.index(stage)

    def content(self, width: int) -> Content:
        return text(" › ", FAINT).join(self._stage(number, name) for number, name in enumerate(self._stages))

    def _stage(self, number: int, name: str) -> Content:
        if number == self._here:
            return text(f"● {name}", f"{ACCENT} bold")
        return text("✔ ", GOOD) + text(name, MUTED) if number < self._here else text(name, FAINT)


class GuideScreen(Screen[None]):
    CSS_PATH = Path(__file__).with_name("guide.tcss")  # Textual resolves a relative path from the subclass.
    SCOPED_CSS = False
    STAGE: ClassVar[str]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "back")]

    def __init__(self, target: TargetCluster, subject: str, back: Callable[[], object]) -> None:
        super().__init__()
        self.target = target
        self.title_bar = TitleBar(target, subject)
        self.keys = KeyBar()
        self._back = back

    def panes(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.title_bar
        yield StageBar(self.target, self.STAGE)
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
