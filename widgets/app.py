"""The Textual application: it opens the main screen, and switches themes and contexts."""

import os
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from textual import work
from textual.app import App
from textual.binding import Binding, BindingType

from console.config.theme import remember_theme
from console.desired.state import DesiredState
from console.model.errors import CannotProceed
from console.model.text import printable
from console.session.session import Session
from widgets.background import off_thread
from widgets.main.screen import MainScreen
from widgets.main.snapshots import LoadFailed
from widgets.picker import Choice, Picker
from widgets.theme import DARK, LIGHT
from widgets.workspace import Workspace


class Contexts(NamedTuple):
    """The other clusters that can be opened. Both calls may block, and raise CannotProceed."""

    names: Callable[[], Sequence[str]]
    open: Callable[[str], Session]


class ConsoleApp(App[CannotProceed]):
    TITLE = "olmconsole"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # The main screen has its own, so that none opens over a repair.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit")]

    def __init__(
        self,
        session: Session,
        contexts: Contexts | None = None,
        *,
        manifests: DesiredState | None = None,
        theme: str = "",
        exit_on_failure: bool = False,
    ) -> None:
        """With `exit_on_failure`, the app ends with the error if the first session cannot be loaded."""
        # Under NO_COLOR, Textual keeps its own greys unless it is told to use the terminal's colours.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self.workspace = Workspace(session, manifests)
        self._contexts = contexts
        self._exit_on_failure = exit_on_failure
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme if theme in self._theme_names() else DARK.name

    def on_mount(self) -> None:
        self.push_screen(MainScreen(self.workspace))

    def on_load_failed(self, message: LoadFailed) -> None:
        if self._exit_on_failure:
            self.exit(message.error)

    def notify(self, message: str, **settings: Any) -> None:
        settings["markup"] = False
        super().notify(printable(message), **settings)

    def action_choose_theme(self) -> None:
        choices = [Choice(name, name, "current" if name == self.theme else "") for name in self._theme_names()]
        self.push_screen(Picker("Choose a theme", choices), self._use_theme)

    async def _use_theme(self, name: str | None) -> None:
        if name:
            self.theme = name
            await off_thread(remember_theme, name)

    def _theme_names(self) -> list[str]:
        names = (name for name, theme in self.available_themes.items() if not theme.ansi)
        return sorted(names, key=lambda name: (name not in (DARK.name, LIGHT.name), name))

    @work(exclusive=True, group="context")
    async def action_choose_context(self) -> None:
        try:
            if self._contexts is None:
                raise CannotProceed(
                    "Contexts cannot be switched while a file or the demo is open.",
                    "Start olmconsole without --from or --demo.",
                )
            names = await off_thread(self._contexts.names)
        except CannotProceed as error:
            self.notify(str(error), severity="warning")
            return
        cluster = self.workspace.session.source.cluster
        choices = [Choice(name, name, "current" if cluster and cluster.name == name else "") for name in names]
        await self.push_screen(Picker("Switch context", choices), self._chose_context)

    def _chose_context(self, name: str | None) -> None:
        if name and self._contexts:
            self._switch(self._contexts, name)

    @work(exclusive=True, group="context")
    async def _switch(self, contexts: Contexts, name: str) -> None:
        screen = self.screen
        self.notify(f"Connecting to {name}…")
        try:
            session = await off_thread(contexts.open, name)
            if self.screen is not screen:
                # A repair may have begun during a slow login, and must not lose its cluster.
                await off_thread(session.close)
                raise CannotProceed(f"Did not switch to {name}, because another screen was opened meanwhile.")
        except CannotProceed as error:
            self.clear_notifications()
            self.notify(str(error), severity="error", timeout=15)
            return
        old, self._exit_on_failure = self.workspace, False
        self.workspace = Workspace(session, old.manifests)
        self.clear_notifications()
        await self.switch_screen(MainScreen(self.workspace))
        await off_thread(old.session.close)
