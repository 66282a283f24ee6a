"""The trees of the whole cluster, with what the user has opened and folded."""

from collections.abc import Hashable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from console.graph.nodes import Copies, Forest, Node
from console.graph.snapshot import Snapshot
from console.model.kinds import Key
from widgets.filter import Filter
from widgets.formatting import MUTED, WARNING, block, text
from widgets.row_list import RowList
from widgets.selection import Selection, path_to, select
from widgets.tree.paint import paint_row
from widgets.tree.rows import Flattener, TreeRow, copies_id, findings_on, namespace_groups, namespace_key


class TreePane(RowList[TreeRow]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "choose"),
        Binding("right", "unfold"),
        Binding("left", "fold"),
        Binding("e", "unfold_all"),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._forest = Forest()
        self._filter = Filter()
        self._ancestors: set[Key] = set()
        self._open: dict[Hashable, bool] = {}

    def show(self, snapshot: Snapshot, row_filter: Filter) -> None:
        self._forest, self._ancestors = row_filter.apply(snapshot.forest)
        if row_filter.words != self._filter.words:
            # A match must not hide in a branch that was folded by hand.
            self._open = {id: True for id, open in self._open.items() if open}
        self._filter = row_filter
        self.when_empty = block(_empty_message(snapshot, row_filter), MUTED)
        self.set_title(text("Operators") + text(f" {row_filter.label}" if any(row_filter) else "", WARNING))
        self._flatten()

    def selection(self, snapshot: Snapshot) -> Selection:
        row = self.current
        if row and isinstance(row.item, Copies):
            return select(snapshot, row.key, findings_on(row.item))
        return select(snapshot, row.key if row else None)

    def reveal(self, key: Key) -> None:
        path = path_to(self._forest, key)
        if not path:
            return
        above: list[Hashable] = [namespace_key(path[0].key.namespace), *(node.key for node in path[:-1])]
        if len(path) > 1 and path[-1].link and path[-1].link.via == "copy":
            above.append(copies_id(path[-2].key))
        self._open.update(dict.fromkeys(above, True))
        self._flatten()
        index = self.index_of(key) or 0
        if self.size.height and not self.top <= index < self.top + self.size.height:
            self.scroll_to_line(self.index_of(above[0]) or 0)  # With its namespace in view, if that fits.
        self.place_cursor(index)

    def go_to_first_match(self) -> None:
        matches = (at for at, row in enumerate(self.rows) if row.guides and row.key not in self._ancestors)
        self.action_jump(next(matches, 0))

    def paint(self, row: TreeRow, width: int) -> Content:
        return paint_row(row, width)

    def clicked(self, column: int, *, again: bool) -> None:
        on_handle = self.current and 0 <= column - 2 - len(self.current.guides) < 2
        if again or on_handle:
            self.action_choose()

    def action_choose(self) -> None:
        row = self.current
        if row and row.open is not None:
            self._set_open(row, not row.open)
        else:
            super().action_choose()

    def action_unfold(self) -> None:
        if (row := self.current) and row.open is False:
            self._set_open(row, True)
        elif row and row.open:
            self.action_move(1)

    def action_fold(self) -> None:
        if (row := self.current) and row.open:
            self._set_open(row, False)
        elif row and row.guides:
            above = range(self.cursor, -1, -1)
            self.action_jump(next(at for at in above if len(self.rows[at].guides) < len(row.guides)))

    def action_unfold_all(self) -> None:
        if row := self.current:
            item = row.item
            roots = [item] if isinstance(item, Node) else [] if isinstance(item, Copies) else item.roots
            self._open.update({node.key: True for root in roots for node in root.walk()})
            self._set_open(row, True)

    def _set_open(self, row: TreeRow, open: bool) -> None:
        self._open[row.id if isinstance(row.item, Copies) else row.key] = open
        self._flatten()

    def _is_open(self, id: Hashable, open_by_default: bool) -> bool:
        """Return whether a row is expanded. A branch that opened for a fault stays open, to show its recovery."""
        if open_by_default:
            return self._open.setdefault(id, True)
        return self._open.get(id, id in self._ancestors)

    def _flatten(self) -> None:
        flattener = Flattener(self._is_open)
        flattener.add_groups(namespace_groups(self._forest))
        self.replace_rows(flattener.rows, repaint=False)


def _empty_message(snapshot: Snapshot, row_filter: Filter) -> str:
    if not snapshot.synced:
        return "Loading operators…"
    if row_filter.words:
        return f"Nothing matches “{row_filter.words}”.\nPress esc to clear the filter."
    if row_filter.problems_only:
        return "No operator has a finding.\nPress ctrl+z to show all operators."
    if snapshot.namespace:
        return f"No operator was found in namespace {snapshot.namespace}.\nStart with -A to see all namespaces."
    return "No operator was found.\nPress i to see whether anything could not be read."
