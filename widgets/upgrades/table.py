"""The inventory as a table, and the selected row in full."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from console.model.kinds import Key
from console.model.text import count, printable
from console.upgrades.columns import Cell
from console.upgrades.inventory import Inventory, InventoryRow
from widgets.formatting import ERROR, FAINT, INFO, MUTED, WARNING, fit, hanging, text
from widgets.row_list import RowList
from widgets.upgrades.route_graph import route_graph

_TITLES = ("Operator", "Installed", "Channel", "Available", "Approval", "Pending", "Deprecated", "Cluster")
_HEADINGS = [text(title, f"{MUTED} bold") for title in _TITLES]
# The pane below has every cell of the selected row, so a column with nothing to flag can go.
_DISPENSABLE = tuple(map(_TITLES.index, ("Deprecated", "Pending", "Cluster", "Approval")))
_LEVELS = {"plain": ("", ""), "attention": ("▲ ", WARNING), "blocking": ("✖ ", ERROR), "unknown": ("? ", MUTED)}


class TableRow(NamedTuple):
    id: Key
    operator: InventoryRow

    @property
    def cells(self) -> tuple[Cell, ...]:
        operator = self.operator
        return (
            *(operator.installed, operator.channel, operator.available, operator.approval),
            *(operator.pending, operator.deprecation, operator.cluster_upgrade),
        )

    def columns(self) -> list[Content]:
        name = text(self.operator.package or self.id.name, "bold") + text(f" {self.id.namespace}", FAINT)
        return [name, *map(_cell, self.cells)]


class InventoryTable(RowList[TableRow]):
    natural: Sequence[int] = ()
    quiet: Sequence[int] = ()  # The columns that may give way on a narrow screen, first to last.

    def paint(self, row: TableRow, width: int) -> Content:
        return self.across(row.columns(), width)

    def across(self, columns: Sequence[Content], width: int) -> Content:
        kept = dict(enumerate(self.natural))
        for at in self.quiet:
            if sum(kept.values()) + len(kept) > width:
                del kept[at]
        columns, widths = [columns[at] for at in kept], list(kept.values())
        gap = 3 if sum(widths) + 3 * len(columns) < width else 1
        for _ in range(sum(widths) + gap * (len(widths) - 1) - width):
            # The name gives way only when it is twice as wide as any other column.
            widths[max(range(len(widths)), key=lambda at: widths[at] / (1 if at else 2))] -= 1
        return Content(" " * gap).join(map(fit, columns, widths))

    def show(self, operators: Sequence[InventoryRow]) -> None:
        rows = [TableRow(operator.key, operator) for operator in operators]
        columns = zip(_HEADINGS, *(row.columns() for row in rows), strict=True)
        self.natural = [min(60, max(cell.cell_length for cell in column)) for column in columns]
        self.quiet = [at for at in _DISPENSABLE if all(row.cells[at - 1].level == "plain" for row in rows)]
        self.replace_rows(rows)

    def headings(self) -> Content:
        return Content(" ") + self.across(_HEADINGS, self.width - 2)

    def as_text(self) -> str:
        rows = [[row.id.path, *(cell.text for cell in row.cells)] for row in self.rows]
        return "\n".join("\t".join(map(printable, row)) for row in (_TITLES, *rows))


def _cell(cell: Cell) -> Content:
    symbol, style = _LEVELS[cell.level]
    return text(symbol + cell.text, style)


def summary_line(result: Inventory) -> Content:
    statuses = Counter(operator.facts.status.words for operator in result.operators)
    tally = text(" " + ", ".join(f"{number} {status}" for status, number in statuses.most_common()), MUTED)
    if not result.cluster_version:
        return tally
    levels = [operator.cluster_upgrade.level for operator in result.operators]
    blocking, unknown = levels.count("blocking"), levels.count("unknown")
    return Content.assemble(
        text(f" OpenShift {result.cluster_version} → {result.next_version}: ", "bold"),
        text(f"blocked by {count(blocking, 'operator')}", ERROR if blocking else ""),
        text(f", and {unknown} not known" * bool(unknown), WARNING),
        text(" ·", FAINT) + tally,
    )


def row_lines(row: TableRow, width: int) -> Iterator[Content]:
    facts = row.operator.facts
    yield text(str(row.id), "bold") + text(f"  {facts.status.words}", INFO)
    if facts.reason:
        yield from hanging("", text(facts.reason), width)
    if facts.route and facts.route.is_known and (facts.route.hops or facts.route.reason):
        yield from route_graph(facts.route, facts.version, width)
    for title, cell in zip(_TITLES[1:], row.cells, strict=True):
        said = _cell(cell) + text(f"  {cell.detail}" * bool(cell.detail), MUTED)
        yield from hanging(fit(text(title, FAINT), 12), said, width)
