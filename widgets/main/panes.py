"""The tree, the detail pane and the findings. The list whose cursor moved last decides what is selected."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.message import Message
from textual.widget import Widget

from console.graph.snapshot import Snapshot
from console.model.kinds import Key
from console.model.text import one_line
from widgets.detail.pane import DetailPane
from widgets.filter import Filter
from widgets.findings.down import DownOperators
from widgets.findings.pane import FindingsPane
from widgets.row_list import RowList
from widgets.selection import UPGRADABLE_KINDS, Selection
from widgets.tree.pane import TreePane
from widgets.upgrades.tab import UpgradesTab
from widgets.workspace import Workspace


class Panes(Vertical):
    class Selected(Message):
        pass

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.down = DownOperators()
        self.trees, self.findings, self.detail = TreePane(), FindingsPane(), DetailPane(workspace)
        self.filter = Filter()
        self.selection: Selection | None = None
        self.zoomed: Widget | None = None
        self._upper = Container(self.trees, self.detail, id="upper")
        self._active_list: TreePane | FindingsPane = self.findings
        self._snapshot: Snapshot | None = None
        self._now = 0.0
        self._cursor_placed = False  # Whether the user, or the first fault, has put the cursor somewhere.
        self._last_list: Widget = self.trees

    def compose(self) -> ComposeResult:
        yield self.down
        yield self._upper
        yield self.findings

    @property
    def upgradable(self) -> Key | None:
        """The Subscription or ClusterExtension under the visible cursor."""
        if isinstance(tab := self.detail.tab, UpgradesTab):
            return tab.operator if tab.operator and tab.operator.kind in UPGRADABLE_KINDS else None
        return self.selection.upgradable.key if self.selection and self.selection.upgradable else None

    def show(self, snapshot: Snapshot, now: float) -> None:
        self._snapshot, self._now = snapshot, now
        self.down.show(snapshot)
        self.trees.show(snapshot, self.filter)
        moved = self.findings.show(snapshot, self.filter, now)
        if not self._cursor_placed and (first := next((found for found in snapshot.findings if found.counts), None)):
            self.go_to_finding(first.id)
        elif moved and self._active_list is self.findings:
            self._follow(self.findings)
        else:
            self._reselect()

    def set_filter(self, row_filter: Filter) -> None:
        self.filter, self._cursor_placed = row_filter, True
        if self._snapshot:
            self.show(self._snapshot, self._now)
            if row_filter.words:
                self.trees.go_to_first_match()

    def go_to_finding(self, id: str) -> None:
        if self._snapshot and (finding := self._snapshot.finding(id)):
            self.findings.reveal(finding, unfold=True)
            self._follow(self.findings)

    def go_to(self, key: Key) -> None:
        self.trees.reveal(key)
        self._follow(self.trees)

    def show_coverage(self) -> None:
        self.findings.reveal_coverage()
        self._follow(self.findings)
        self.open("why")

    def open(self, tab: str) -> None:
        """Open a tab of the detail pane. On a narrow screen, it takes the place of the other panes."""
        self.detail.switch(tab)
        if self.detail.tab.FULL_SCREEN or self.screen.has_class("-narrow"):
            self.zoom(self.detail)
        elif self.zoomed is not self.detail:
            self.zoom(None)
        self.screen.set_focus(self.detail.tab.focus_target)

    def back(self) -> bool:
        """Return to the default layout. Return whether anything changed."""
        away = bool(self.zoomed) or self.detail.has_focus_within or self.detail.tab is not self.detail.why
        self.zoom(None)
        self.screen.set_focus(self._last_list)
        self.detail.switch("why")
        return away

    def to_copy(self) -> tuple[str, str]:
        """Return what `c` copies: an object's name in the tree, as in k9s, and otherwise the detail pane's text."""
        if self.trees.has_focus and self.selection and (key := self.selection.key):
            return "the name", one_line(key.name)
        return self.detail.tab.to_copy()

    def toggle_zoom(self) -> None:
        self.zoom(None if self.zoomed else self.detail if self.detail.has_focus_within else self._last_list)

    def zoom(self, pane: Widget | None) -> None:
        self.zoomed = pane
        self.set_class(pane is not None, "-maximized")
        for candidate in (self.trees, self.detail, self.findings):
            candidate.display = pane in (None, candidate)
            candidate.set_class(pane is candidate, "-zoomed")
        self._upper.display = pane is not self.findings

    def on_descendant_focus(self) -> None:
        focused = self.screen.focused
        if focused in (self.trees, self.findings) and focused:
            self._last_list = focused

    def on_row_list_moved(self, event: RowList.Moved) -> None:
        if isinstance(event.rows, TreePane | FindingsPane):
            self._follow(event.rows)

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.rows, TreePane | FindingsPane):
            self._follow(event.rows)
            self.open("why")

    def on_upgrades_tab_operator_chosen(self, event: UpgradesTab.OperatorChosen) -> None:
        self.back()
        self.go_to(event.key)

    def on_down_operators_clicked(self, event: DownOperators.Clicked) -> None:
        self.back()
        self.go_to_finding(event.finding)

    def _follow(self, active_list: TreePane | FindingsPane) -> None:
        self._active_list, self._cursor_placed = active_list, True
        self._reselect()
        if (selection := self.selection) and active_list is self.findings and selection.key:
            self.trees.reveal(selection.key)
        elif selection and selection.findings:
            self.findings.reveal(selection.findings[0])

    def _reselect(self) -> None:
        if self._snapshot:
            self.selection = self._active_list.selection(self._snapshot)
            self.detail.follow(self.selection)
            self.post_message(self.Selected())
