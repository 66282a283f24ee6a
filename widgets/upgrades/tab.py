"""The upgrades view, which `u` opens."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.reports.preview_review import preview_review
from console.upgrades.inventory import Inventory, inventory
from widgets.apply.flow import ApplyFlow
from widgets.background import LatestJob, off_thread
from widgets.detail.tab import Tab
from widgets.formatting import BLANK, MUTED, WARNING, block, hanging, text
from widgets.key_bar import Hint
from widgets.page import Layout, Page
from widgets.report_page import ReportLines, ReportPage
from widgets.selection import Selection
from widgets.upgrades.previews import preview_upgrade
from widgets.upgrades.rows import TableRow, row_lines, summary_lines, table_rows
from widgets.upgrades.table import InventoryTable
from widgets.workspace import Workspace


class UpgradesTab(Tab):
    TITLE = "Upgrades"
    FULL_SCREEN = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "preview"),
        Binding("a", "mark_all"),
        Binding("escape", "close_preview"),
    ]

    @dataclass
    class OperatorChosen(Message):
        key: Key

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._session, self._manifests = workspace.session, workspace.manifests
        self._table = InventoryTable(with_manifests=self._manifests is not None)
        self._top, self._page = Page(id="columns"), ReportPage(id="upgrade-detail")
        self._top.can_focus = False
        self._table.when_empty = text("Loading operators…", MUTED)
        self._readings = LatestJob(self, self._show)
        self._forecasts = LatestJob(self, self._read_again)
        self._snapshot: Snapshot | None = None
        self._catalogs_read = False
        self._scope: str | None = None
        self._opened_on: Key | None = None
        self._previewed: tuple[Key, object] | None = None  # The operator, and what waited for it then.

    def compose(self) -> ComposeResult:
        yield from (self._top, self._table, self._page)

    @property
    def operator(self) -> Key | None:
        return self._table.current.id if self._table.current else None

    @property
    def hints(self) -> Sequence[Hint]:
        preview = self._page.hints if self._previewed else [("v", "preview")]
        upgrade = ("U", f"upgrade {len(self._table.marked)} marked" if self._table.marked else "upgrade")
        marks = (("space", "mark"), ("a", "mark all"))
        return (upgrade, *marks, *preview, ("R", "roll back"), ("S", "search"), ("enter", "go to operator"))

    def review_combined_plan(self) -> bool:
        """Open one plan for the marked operators, or for a selected one that has a manifest. Return whether it did."""
        row, keys = self._table.current, self._table.marked
        if not keys and row and row.wanted:
            keys = [row.id]
        if keys:
            ApplyFlow(self.app, self._session).upgrade(keys, self._manifests, partial(self._table.set_marks, ()))
        return bool(keys)

    def action_mark_all(self) -> None:
        self._table.toggle_all_marks()

    def on_inventory_table_marks_changed(self) -> None:
        self.post_message(self.HintsChanged())

    def follow(self, selection: Selection) -> None:
        if self._snapshot is None and selection.operator:
            self._opened_on = selection.operator.key
        self._snapshot, self._scope = selection.snapshot, selection.snapshot.namespace
        self._readings.request(partial(self._read, selection.snapshot))
        self._forecasts.request(self._forecast)

    def leave(self) -> None:
        self._snapshot = self._previewed = None
        self._table.set_marks(())
        self.workers.cancel_group(self, "preview")

    def to_copy(self) -> tuple[str, str]:
        return ("the preview", self._page.plain_text()) if self._previewed else ("the table", self._table.as_text())

    def on_row_list_moved(self) -> None:
        """Show the selected row. A preview stays open until the cursor moves, or OLM replaces the pending plan."""
        row = self._table.current
        if self._previewed and row and self._previewed == _preview_subject(row):
            return
        if self._previewed:
            self.action_close_preview()
        else:
            self._page.show_text(lambda width: row_lines(row, width) if row else ())

    def on_row_list_chosen(self) -> None:
        if (row := self._table.current) and row.operator:
            self.post_message(self.OperatorChosen(row.id))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "close_preview" or self._previewed is not None

    def action_close_preview(self) -> None:
        self._previewed = None
        self.workers.cancel_group(self, "preview")
        self._table.focus()
        self.post_message(self.HintsChanged())
        self.on_row_list_moved()

    def action_preview(self) -> None:
        if self._page.report:
            self._page.toggle_details()
            self.post_message(self.HintsChanged())
        else:
            self._load_preview()

    @work(exclusive=True, group="preview")
    async def _load_preview(self) -> None:
        """Preview the selected operator's upgrade. Only on request, because it pulls bundles and sends dry runs."""
        row, snapshot = self._table.current, self._snapshot
        if not (row and snapshot):
            return
        key, self._previewed = row.id, _preview_subject(row)
        self._show_page(
            lambda width: hanging("", text(f"Downloading and comparing the bundles of {key.name}…", MUTED), width)
        )
        try:
            preview = await off_thread(preview_upgrade, self._session, key)
            self._page.show_report(await off_thread(ReportLines.of, partial(preview_review, preview, snapshot.source)))
            self.post_message(self.HintsChanged())
            self._page.focus()
        except CannotProceed as error:
            self._show_page(partial(hanging, "", block(str(error), WARNING)))

    def _show_page(self, layout: Layout) -> None:
        self._page.show_text(layout)
        self._page.scroll_to_line(0)

    def _forecast(self) -> None:
        """Work out every operator's route. The table does not wait for this, because a catalog may take seconds."""
        self._session.forecaster.for_every_operator = True
        self._session.forecaster.update()

    def _read_again(self, _: None) -> None:
        self._catalogs_read = True
        if self._snapshot:
            self._readings.request(partial(self._read, self._snapshot))

    def _read(self, snapshot: Snapshot) -> Inventory:
        with self._session.reading() as view:
            return inventory(view, snapshot.namespace, snapshot.findings)

    def _show(self, result: Inventory) -> None:
        self._table.when_empty = BLANK  # The summary line says that there is no operator.
        self._table.show(table_rows(result, self._manifests and self._manifests.within(self._scope)))
        self._table.place_cursor(self._table.index_of(self._opened_on))
        self._opened_on = None
        self._top.lay_out(lambda width: (*summary_lines(result, width, self._catalogs_read), self._table.headings()))
        self.on_row_list_moved()


def _preview_subject(row: TableRow) -> tuple[Key, object]:
    return row.id, row.operator and row.operator.pending
