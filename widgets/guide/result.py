"""How a run ended, with the trees before and after."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from console.engine.outcome import Outcome
from console.engine.updates import Ending
from console.graph.nodes import Node
from console.reports.run_markdown import markdown_report
from widgets.background import off_thread
from widgets.formatting import ERROR, GOOD, INFO, MUTED, WARNING, badge, block, text
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.tree.static import StaticTree

_STYLES = {Ending.STOPPED: ("▲", WARNING), Ending.NOT_UNDONE: ("▲", WARNING), Ending.NOT_VERIFIED: ("?", WARNING)}
_FOLLOW_UPS = {
    "next": ("n", "next hop"),
    "rollback": ("b", "roll back"),
    "resume": ("r", "resume"),
    "undo": ("u", "undo"),
}


class ResultScreen(GuideScreen):
    STAGE = "Result"
    AUTO_FOCUS = "VerticalScroll"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "back"),
        *(Binding(key, f"follow_up('{name}')") for name, (key, _) in _FOLLOW_UPS.items()),
        Binding("c", "copy_report"),
    ]

    def __init__(
        self,
        target: TargetCluster,
        subject: str,
        outcome: Outcome,
        follow_ups: Mapping[str, Callable[[], object]],
        back: Callable[[], object],
    ) -> None:
        super().__init__(target, subject, back)
        self._outcome = outcome
        self._follow_ups = follow_ups

    def panes(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(Content("\n").join(self._verdict()), id="verdict")
            with Container(id="trees"):
                yield from _tree("Before", self._outcome.before)
                yield from _tree("After", self._outcome.after)

    def on_mount(self) -> None:
        report = [("c", "copy report")] if self._outcome.journal else []
        following = self._outcome.following
        is_hop = following and following.plan and following.plan.stage == "hop"
        hints = _FOLLOW_UPS if is_hop else _FOLLOW_UPS | {"next": ("n", "continue")}
        self.keys.show(*(hints[name] for name in self._follow_ups), *report, ("↑↓", "scroll"), ("enter", "close"))

    def _verdict(self) -> Iterator[Content]:
        outcome = self._outcome
        symbol, style = _STYLES.get(outcome.ending, ("✔", GOOD) if outcome.ok else ("✖", ERROR))
        yield badge(f"{symbol} {outcome.ending.label.upper()}", style) + " " + block(outcome.message, "bold")
        if "next" in self._follow_ups:
            yield text("This run is not finished yet. Press n to review what comes next.", f"{INFO} bold")
        yield from (block(line, MUTED) for line in outcome.state)
        yield from (block(command, INFO) for command in (() if outcome.ok else outcome.commands))

    def action_follow_up(self, name: str) -> None:
        if name in self._follow_ups and self.is_active:
            self._follow_ups[name]()

    async def action_copy_report(self) -> None:
        if self._outcome.journal:
            self.copy(await off_thread(markdown_report, self._outcome.journal), "the report as Markdown")


def _tree(title: str, nodes: Sequence[Node]) -> ComposeResult:
    tree = (
        StaticTree(nodes, classes="pane")
        if nodes
        else Static(text("No operator is installed in this namespace.", MUTED), classes="pane")
    )
    tree.border_title = text(title)
    yield tree
