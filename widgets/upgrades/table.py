"""The table of the upgrades view, in which operators can be marked."""

from collections.abc import Callable, Collection, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from console.model.kinds import Key
from console.model.text import printable
from console.upgrades.columns import NOT_APPLICABLE
from widgets.formatting import ACCENT, MUTED, fit, text
from widgets.row_list import RowList
from widgets.selection import UPGRADABLE_KINDS
from widgets.upgrades.rows import TableRow

_TITLES = (
    *("Operator", "Status", "Installed", "Wanted", "Waiting", "Latest"),
    *("Channel", "Approval", "Deprecated", "OpenShift"),
)
# The pane below shows every cell of the selected row, so these can go, in this order, if they have nothing to flag.
_OPTIONAL = ("Deprecated", "OpenShift", "Approval", "Channel", "Latest")
_VERSIONS = ("Installed", "Wanted", "Waiting", "Latest")
_VERSION_TAIL = 3
_MAX_WIDTH = 60
_MAX_GAP = 3
_MARK_WIDTH = 2


class InventoryTable(RowList[TableRow]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "mark")]

    class MarksChanged(Message):
        pass

    def __init__(self, *, with_manifests: bool) -> None:
        super().__init__()
        self.marked: list[Key] = []
        self._with_manifests = with_manifests
        self._titles = [title for title in _TITLES if with_manifests or title != "Wanted"]
        self._natural_widths: dict[str, int] = {}
        self._optional: list[str] = []

    def show(self, rows: Sequence[TableRow]) -> None:
        self._natural_widths = {
            title: min(_MAX_WIDTH, max([len(title), *(row.cell(title).cell_length for row in rows)]))
            for title in self._titles
        }
        self._optional = [
            title
            for title in _OPTIONAL
            if (self._with_manifests or title != "Latest")
            and all(row.cells.get(title, NOT_APPLICABLE).level in ("plain", "unknown") for row in rows)
        ]
        self.replace_rows(rows)
        if any(self.index_of(key) is None for key in self.marked):
            self.set_marks(self.marked)

    def set_marks(self, keys: Collection[Key]) -> None:
        self.marked = [row.id for row in self.rows if row.id in keys]
        self.replace_rows(self.rows)
        self.post_message(self.MarksChanged())

    def action_mark(self) -> None:
        if (row := self.current) and row.id.kind not in UPGRADABLE_KINDS:
            self.notify(f"{row.id.name} has no Subscription, so it cannot be upgraded.", severity="warning")
        elif row:
            self.set_marks({*self.marked} ^ {row.id})
            self.action_move(1)

    def toggle_all_marks(self) -> None:
        """Mark every operator, or with manifests every one that they have. If all are marked already, unmark them."""
        keys = {
            row.id for row in self.rows if (row.wanted if self._with_manifests else row.id.kind in UPGRADABLE_KINDS)
        }
        self.set_marks(() if keys <= {*self.marked} else keys)

    def paint(self, row: TableRow, width: int) -> Content:
        mark = text("■" if row.id in self.marked else "", ACCENT)
        return fit(mark, _MARK_WIDTH) + self._in_columns(row.cell, width - _MARK_WIDTH)

    def headings(self) -> Content:
        titles = self._in_columns(lambda title: text(title, f"{MUTED} bold"), self.width - 2 - _MARK_WIDTH)
        return Content(" " * (1 + _MARK_WIDTH)) + titles

    def as_text(self) -> str:
        rows = [
            [row.id.path, *(row.cells.get(title, NOT_APPLICABLE).text for title in self._titles[1:])]
            for row in self.rows
        ]
        return "\n".join("\t".join(map(printable, row)) for row in (self._titles, *rows))

    def _in_columns(self, cell: Callable[[str], Content], width: int) -> Content:
        widths = dict(self._natural_widths)
        for title in self._optional:
            if sum(widths.values()) + len(widths) > width:
                del widths[title]
        gap = max(1, min(_MAX_GAP, (width - sum(widths.values())) // (len(widths) - 1)))
        for _ in range(sum(widths.values()) + gap * (len(widths) - 1) - width):
            # The name and the status are shortened only when they are twice as wide as any other column.
            widths[max(widths, key=lambda title: widths[title] / (2 if title in ("Operator", "Status") else 1))] -= 1
        return Content(" " * gap).join(_fit_cell(title, cell(title), cells) for title, cells in widths.items())


def _fit_cell(title: str, cell: Content, width: int) -> Content:
    """Shorten a version in the middle, because versions such as 0.1.0-alpha.3 differ at the end."""
    if title in _VERSIONS and cell.cell_length > width > _VERSION_TAIL + 1 and cell.plain[-1].isdigit():
        return cell[: width - _VERSION_TAIL - 1] + "…" + cell[-_VERSION_TAIL:]
    return fit(cell, width)
