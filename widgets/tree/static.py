"""Trees without a cursor, such as those before and after a repair."""

from collections.abc import Sequence

from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from console.graph.nodes import Node
from console.model.kinds import Key
from widgets.tree.paint import paint_row
from widgets.tree.rows import Flattener, TreeRow


class StaticTree(Widget):
    def __init__(self, nodes: Sequence[Node] = (), *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._rows = _opened(nodes)

    def show(self, nodes: Sequence[Node]) -> None:
        self._rows = _opened(nodes)
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows)

    def render(self) -> Content:
        return Content("\n").join(paint_row(row, self.size.width) for row in self._rows)


def _opened(nodes: Sequence[Node]) -> list[TreeRow]:
    """Return the rows with everything expanded except copied CSVs."""
    flattener = Flattener(lambda id, _: isinstance(id, Key))
    for node in nodes:
        flattener.add_node(node)
    return flattener.rows
