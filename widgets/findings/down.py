"""Keeps the operators that are down on screen, wherever the cursor is and whatever the filter hides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message

from console.graph.nodes import Node
from console.graph.snapshot import Snapshot
from console.model.findings import Finding
from console.model.kinds import Key
from console.model.text import one_line
from widgets.formatting import DOWN, ERROR, fit, hanging, shortened, text
from widgets.page import Page
from widgets.selection import UPGRADABLE_KINDS

_MAX_LINES = 6
_MAX_LINES_EACH = 3
_MAX_NAME_WIDTH = 40


class DownOperators(Page, can_focus=False):
    @dataclass
    class Clicked(Message):
        finding: str

    def __init__(self) -> None:
        super().__init__()
        self._down: list[tuple[Key, Finding]] = []

    def show(self, snapshot: Snapshot) -> None:
        down = list(down_operators(snapshot).items())
        if down != self._down:
            self._down = down
            self.set_class(bool(down), "-any")
            self.lay_out(lambda width: (line for _, line in _lines(down, width)))

    def on_click(self, event: events.Click) -> None:
        for finding, _ in list(_lines(self._down, self.width - 1))[event.y :][:1]:
            self.post_message(self.Clicked(finding.id))


def down_operators(snapshot: Snapshot) -> dict[Key, Finding]:
    """Return each operator that is down, with the first finding that says so."""
    owners = dict(pair for root in snapshot.forest.roots for pair in _owners(root, root.key))
    down: dict[Key, Finding] = {}
    for finding in snapshot.findings:
        if finding.counts and finding.operator_down:
            down.setdefault(owners.get(finding.object.key, finding.object.key), finding)
    return down


def _owners(node: Node, operator: Key) -> Iterator[tuple[Key, Key]]:
    """Yield each object in the branches that are down, with the operator that it belongs to."""
    if node.down:
        operator = node.key if node.key.kind in UPGRADABLE_KINDS else operator
        yield node.key, operator
        for child in node.children:
            yield from _owners(child, operator)


def _lines(down: Sequence[tuple[Key, Finding]], width: int) -> Iterator[tuple[Finding, Content]]:
    listed = down if len(down) <= _MAX_LINES else down[: _MAX_LINES - 1]
    for operator, finding in listed:
        lines_each = min(_MAX_LINES_EACH, _MAX_LINES // len(listed))
        name = text(f"{shortened(operator.path, _MAX_NAME_WIDTH)}: ", f"{ERROR} bold")
        lines = hanging(DOWN + " ", name + text(one_line(finding.message)), width)
        for line in lines[: lines_each - 1]:
            yield finding, line
        if last := lines[lines_each - 1 :]:
            rest = (text(line.plain.strip()) for line in last[1:])
            yield finding, fit(Content(" ").join((last[0].rstrip(), *rest)), width)
    if others := down[len(listed) :]:
        names = ", ".join(operator.name for operator, _ in others)
        yield others[0][1], fit(DOWN + text(f" {len(others):,} more: ", f"{ERROR} bold") + text(names), width)
