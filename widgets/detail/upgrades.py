"""Every operator, as it stands before an upgrade."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message

from console.model.kinds import Key
from console.model.text import count, printable
from console.session.session import Session
from console.upgrades.columns import Cell
from console.upgrades.inventory import Inventory, InventoryRow, inventory
from widgets.background import LatestJob
from widgets.detail.tab import Tab
from widgets.look import ERROR, FAINT, MUTED, WARNING, fit, hanging, text
from widgets.page import Page
from widgets.row_list import RowList
from widgets.selection import Selection

_TITLES = ("Operator", "Installed", "Channel", "Available", "Approval", "Pending", "Deprecated", "Cluster")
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


class Table(RowList[TableRow]):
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


class UpgradesTab(Tab):
    TITLE = "Before an upgrade"
    HINTS = (("enter", "go to operator"),)
    WHOLE_SCREEN = True

    @dataclass
    class Wanted(Message):
        key: Key

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._top, self._table, self._note = Page(id="columns"), Table(), Page(classes="note")
        self._top.can_focus = False
        self._table.when_empty = text("No operator was found.", MUTED)
        self._readings = LatestJob(self, self._show)

    def compose(self) -> ComposeResult:
        yield from (self._top, self._table, self._note)

    def follow(self, selection: Selection) -> None:
        self._readings.request(lambda: self._read(selection.snapshot.namespace))

    def to_copy(self) -> tuple[str, str]:
        rows = [[row.id.path, *(cell.text for cell in row.cells)] for row in self._table.rows]
        return "the table", "\n".join("\t".join(map(printable, row)) for row in (_TITLES, *rows))

    def on_row_list_moved(self) -> None:
        row = self._table.current
        self._note.lay_out(lambda width: _row_lines(row, width) if row else ())

    def on_row_list_chosen(self) -> None:
        if self._table.current:
            self.post_message(self.Wanted(self._table.current.id))

    def _read(self, namespace: str | None) -> Inventory:
        with self._session.reading() as view:
            return inventory(view, namespace)

    def _show(self, result: Inventory) -> None:
        table, titles = self._table, [text(title, f"{MUTED} bold") for title in _TITLES]
        rows = [TableRow(operator.key, operator) for operator in result.operators]
        columns = zip(titles, *(row.columns() for row in rows), strict=True)
        table.natural = [min(60, max(cell.cell_length for cell in column)) for column in columns]
        table.quiet = [at for at in _DISPENSABLE if all(row.cells[at - 1].level == "plain" for row in rows)]
        table.replace_rows(rows)
        self._top.lay_out(lambda _: (_summary(result), Content(" ") + table.across(titles, table.width - 2)))
        self.on_row_list_moved()


def _cell(cell: Cell) -> Content:
    symbol, style = _LEVELS[cell.level]
    return text(symbol + cell.text, style)


def _summary(result: Inventory) -> Content:
    if not result.cluster_version:
        return text(" The cluster's version is not known: it is not OpenShift, or was not read.", MUTED)
    levels = [operator.cluster_upgrade.level for operator in result.operators]
    blocking, unknown = levels.count("blocking"), levels.count("unknown")
    return Content.assemble(
        text(f" OpenShift {result.cluster_version} → {result.next_version}: ", "bold"),
        text(f"blocked by {count(blocking, 'operator')}", ERROR if blocking else ""),
        text(f", and {unknown} not known" * bool(unknown), WARNING),
    )


def _row_lines(row: TableRow, width: int) -> Iterator[Content]:
    yield text(f" {row.id}", "bold")
    for title, cell in zip(_TITLES[1:], row.cells, strict=True):
        said = _cell(cell) + text(f"  {cell.detail}" * bool(cell.detail), MUTED)
        yield from hanging(fit(text(f" {title}", FAINT), 13), said, width)
