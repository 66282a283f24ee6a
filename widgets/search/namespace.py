"""Asks in which namespace, and from which channel, a package is to be installed."""

from collections.abc import Collection
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from console.desired.validation import NAMESPACE_NAME
from console.upgrades.offers import Offer
from widgets.formatting import ERROR, MUTED, text
from widgets.guide.toggle import Toggle


class NamespacePrompt(ModalScreen[tuple[str, str] | None]):
    """Its result is the namespace and the channel, or None if the user went back."""

    CSS_PATH = "../guide/confirm.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("tab", "change_channel")]

    def __init__(self, offer: Offer, scope: str | None, global_namespaces: Collection[str]) -> None:
        super().__init__()
        self._offer = offer
        self._scope = scope
        names = sorted((channel.name for channel in offer.channels), key=lambda name: name != offer.default_channel)
        self._channel, self._complaint = Toggle(names or [offer.default_channel]), Static()
        # A catalog that is not global can be used only in its own namespace.
        home = offer.catalog.partition("/")[0]
        suggested = offer.package.lower() if home in global_namespaces else home
        self._field = Input(scope or suggested, compact=True)
        self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = text(f"Install {self._offer.package} from {self._offer.catalog}")
            dialog.border_subtitle = text("enter review the plan · esc back")
            yield Static(text("Namespace") + text(" (created if it does not exist):", MUTED))
            yield from (self._field, self._complaint, Static(text("Channel:")), self._channel)

    def action_change_channel(self) -> None:
        self._channel.select_next()

    def on_input_changed(self) -> None:
        self._complaint.update("")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        namespace = event.value.strip()
        if not NAMESPACE_NAME.fullmatch(namespace):
            self._complain("Use up to 63 lower-case letters, digits and hyphens, with no hyphen at either end.")
        elif self._scope not in (None, namespace):
            self._complain(f"The console shows only namespace {self._scope}. Start it with -A to install elsewhere.")
        elif self.is_active:
            self.dismiss((namespace, self._channel.selected))

    def _complain(self, problem: str) -> None:
        self._complaint.update(text(f"✖ {problem}", ERROR))
