"""The main screen: it passes snapshots to its parts, and keys to whoever acts on them."""

from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from console.model.events import Timing
from console.model.kinds import Key
from console.operations.goals import ApproveGoal, DanceGoal, RollbackGoal
from console.sources.recording.writer import recording_name
from widgets.apply.flow import ApplyFlow
from widgets.background import off_thread
from widgets.filter import Filter
from widgets.guide import entry as guide
from widgets.key_bar import KeyBar
from widgets.main import commands
from widgets.main.empty_state import EmptyState
from widgets.main.header import Header
from widgets.main.help import HelpScreen
from widgets.main.hints import FAILED, awaits_approval, hints, no_fix_message
from widgets.main.panes import Panes
from widgets.main.prompt import FilterPrompt
from widgets.main.replay_bar import ReplayBar
from widgets.main.snapshots import LoadFailed, SnapshotTaken, post_snapshots
from widgets.pager import Pager
from widgets.picker import Picker
from widgets.upgrades.tab import UpgradesTab
from widgets.upgrades.targets import choose_target
from widgets.workspace import Workspace

_AGE_REFRESH_SECONDS = 5.0  # Seconds between updates of the ages, when nothing else happens.
_ALWAYS_ENABLED = ("help", "palette")


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *commands.bindings(),
        Binding("ctrl+p", "palette"),
        Binding("escape", "back"),
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        cluster = workspace.session.source.cluster
        self.snapshot: Snapshot | None = None
        self.failure: CannotProceed | None = None
        self.panes = Panes(workspace)
        self._workspace = workspace
        self._header = Header(cluster.name if cluster else "", readonly=workspace.readonly)
        self._replay = ReplayBar(workspace.replay) if workspace.replay else None
        self._empty_state, self._prompt, self._keys = EmptyState(), FilterPrompt(), KeyBar(("q", "quit"))

    def compose(self) -> ComposeResult:
        parts = (self._header, self._empty_state, self.panes, self._replay, self._keys, self._prompt)
        yield from (part for part in parts if part is not None)

    def on_mount(self) -> None:
        self._empty_state.loading_progress(None)
        self.run_worker(post_snapshots(self._workspace.session, self), group="follow")
        self.set_interval(_AGE_REFRESH_SECONDS, self._tick)

    def on_key(self) -> None:
        self._workspace.session.yield_to_ui()

    def on_loaded(self) -> None:
        if self._workspace.session.source.cluster:
            guide.offer_unfinished(self.app, self._workspace.session)

    def on_snapshot_taken(self, message: SnapshotTaken) -> None:
        self.snapshot = snapshot = message.snapshot
        now = self._now(snapshot)
        self._header.show(snapshot, now)
        if not self.has_class("-filled"):
            if not (snapshot.synced or snapshot.forest.roots):
                self._empty_state.loading_progress(snapshot)
                return
            self.add_class("-filled")
            self.set_focus(self.panes.trees)
            if self._workspace.manifests:
                self.panes.open("upgrades")
        self.panes.show(snapshot, now)
        if self._replay:
            self._replay.redraw()
            self.panes.go_to_finding(self._replay.newly_jumped_to(snapshot.time) or "")

    def on_load_failed(self, message: LoadFailed) -> None:
        self.snapshot, self.failure = None, message.error
        self.remove_class("-filled")
        self._header.show(None, 0.0)
        self._empty_state.failure(message.error)
        self._keys.show(*FAILED)

    def on_panes_selected(self) -> None:
        if self.snapshot:
            self._keys.show(*hints(self.panes, replaying=self._replay is not None))

    on_descendant_focus = on_tab_hints_changed = on_panes_selected

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in _ALWAYS_ENABLED or self.has_class("-filled")

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen())

    def action_palette(self) -> None:
        async def run(action: str | None) -> None:
            if action:
                await self.run_action(action)

        self.app.push_screen(Picker("Commands", commands.palette(replaying=self._replay is not None)), run)

    def action_open(self, tab: str) -> None:
        self.panes.open(tab)

    def action_zoom(self) -> None:
        self.panes.toggle_zoom()

    def action_coverage(self) -> None:
        self.panes.show_coverage()

    def action_original(self) -> None:
        self.panes.detail.switch("why")
        self.panes.detail.why.toggle_original()

    def action_back(self) -> None:
        if isinstance(self.focused, Pager) and self.focused.search_text:
            self.focused.search("")
        elif not self.panes.back():
            self.panes.set_filter(Filter())

    def action_next_problem(self, by: int) -> None:
        selection = self.panes.selection
        if not self.panes.findings.next_problem(by, from_here=not (selection and selection.findings)):
            self.notify(
                "No active finding matches the filter." if self.panes.filter.words else "There are no active findings."
            )

    def action_problems_only(self) -> None:
        self.panes.set_filter(self.panes.filter._replace(problems_only=not self.panes.filter.problems_only))

    def action_filter(self) -> None:
        panes = self.panes
        if isinstance(pager := self.focused, Pager):
            self._prompt.ask("Search this text", pager.search_text, pager.search)
            return
        if panes.zoomed is panes.detail:
            panes.back()
        about = "Filter by name, namespace, kind, status or finding code"
        self._prompt.ask(about, panes.filter.words, lambda words: panes.set_filter(panes.filter._replace(words=words)))

    def action_fix(self) -> None:
        selection, session = self.panes.selection, self._workspace.session
        if self.panes.detail.tab.FULL_SCREEN:
            self.notify("Press esc to go back, and then select the finding to fix.")
        elif not (selection and (finding := selection.to_fix)):
            self.notify(no_fix_message(selection))
        elif awaits_approval(finding) and finding.facts.plan and session.source.cluster:
            guide.start_goal(self.app, session, ApproveGoal(finding.facts.plan))
        else:
            guide.fix(self.app, session, finding)

    def action_dance(self) -> None:
        if key := self._selected_operator("reinstall it"):
            guide.start_goal(self.app, self._workspace.session, DanceGoal(key))

    def action_upgrade(self) -> None:
        if isinstance(tab := self.panes.detail.tab, UpgradesTab) and tab.review_combined_plan():
            return
        if key := self._selected_operator("upgrade it"):
            self.run_worker(choose_target(self.app, self._workspace.session, key), group="targets", exclusive=True)

    def action_search(self) -> None:
        if self.snapshot:
            ApplyFlow(self.app, self._workspace.session).search(self.snapshot.namespace)

    def action_rollback(self) -> None:
        if key := self._selected_operator("roll it back"):
            guide.start_goal(self.app, self._workspace.session, RollbackGoal(key))

    def _selected_operator(self, purpose: str) -> Key | None:
        if self.panes.upgradable is None:
            self.notify(f"Select a Subscription, a ClusterExtension or an object under one to {purpose}.")
        return self.panes.upgradable

    def action_replay(self, control: str) -> None:
        if self._replay and self.snapshot and self.snapshot.synced:
            self._replay.control(control)

    def action_copy(self) -> None:
        what, words = self.panes.to_copy()
        self.app.copy_to_clipboard(words)
        self.notify(f"Copied {what}.", timeout=2)

    @work
    async def action_save(self) -> None:
        if self.snapshot:
            path = Path(recording_name(self.snapshot.source, self._now(self.snapshot)))
            try:
                await off_thread(self._workspace.retention.save, path)
                self.notify(
                    f"Saved the recording in the current folder. To open it: olmconsole --from {path}", timeout=10
                )
            except CannotProceed as error:
                self.notify(str(error), severity="error", timeout=10)

    def _now(self, snapshot: Snapshot) -> float:
        live = snapshot.source.timing is Timing.LIVE and snapshot.synced
        return self._workspace.session.source.clock.now() if live else snapshot.time

    def _tick(self) -> None:
        if self.snapshot and self.is_current and (now := self._now(self.snapshot)) != self.snapshot.time:
            self._header.show(self.snapshot, now)
            self.panes.findings.show(self.snapshot, self.panes.filter, now)
