"""The tabs, whose titles are drawn in the pane's border."""

from collections.abc import Iterator

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from widgets.detail.logs import LogsTab
from widgets.detail.tab import Tab
from widgets.detail.timeline import ClusterTimelineTab, TimelineTab
from widgets.detail.why import WhyTab
from widgets.detail.yaml import YamlTab
from widgets.formatting import ACCENT, MUTED, badge, text
from widgets.selection import Selection
from widgets.upgrades.tab import UpgradesTab
from widgets.workspace import Workspace

_TITLE_INSET = 3


class DetailPane(Vertical):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(classes="pane")
        self.why = WhyTab(workspace.session)
        self.tab: Tab = self.why
        self._tabs: dict[str, Tab] = {
            "why": self.why,
            "yaml": YamlTab(workspace.session),
            "timeline": TimelineTab(workspace),
            "logs": LogsTab(workspace.session),
            "history": ClusterTimelineTab(workspace),
            "upgrades": UpgradesTab(workspace),
        }
        self._selection: Selection | None = None

    def compose(self) -> ComposeResult:
        yield from self._tabs.values()

    def on_mount(self) -> None:
        self._show_tab()

    def follow(self, selection: Selection) -> None:
        self._selection = selection
        self.tab.follow(selection)

    def switch(self, name: str) -> None:
        if self._tabs[name] is not self.tab:
            self.tab.leave()
            self.tab = self._tabs[name]
            self._show_tab()
            if self._selection:
                self.tab.follow(self._selection)

    async def on_click(self, event: events.Click) -> None:
        end = _TITLE_INSET
        for name, title in self._titles() if event.widget is self and event.y == 0 else ():
            if event.x < (end := end + title.cell_length):
                await self.run_action(f"screen.open({name!r})")
                return

    def _show_tab(self) -> None:
        for tab in self._tabs.values():
            tab.display = tab is self.tab
        self.border_title = Content.assemble(*(title for _, title in self._titles()))

    def _titles(self) -> Iterator[tuple[str, Content]]:
        for name, tab in self._tabs.items():
            if tab is self.tab:
                yield name, badge(tab.TITLE, ACCENT)
            elif not tab.FULL_SCREEN:
                yield name, text(f" {tab.TITLE} ", f"{MUTED} not bold")
