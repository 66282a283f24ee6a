"""The typed confirmation, with the cluster's name in view."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from widgets.formatting import ACCENT, ERROR, INFO, MUTED, WARNING, badge, block, text
from widgets.guide.toggle import Toggle

_YES = "yes"


class ConfirmRequest(NamedTuple):
    cluster: str
    title: str
    questions: Sequence[str]  # Each needs a yes of its own.
    note: Content  # Shown with the last prompt.
    modes: Sequence[str]  # How the run can go. The first is the default.
    name_to_type: str = ""


class _Prompt(NamedTuple):
    question: Content
    answer: str


class Confirm(ModalScreen[str | None]):
    """Its result is the mode that was chosen, or None if the user went back."""

    CSS_PATH = "confirm.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("tab", "change_mode")]

    def __init__(self, request: ConfirmRequest) -> None:
        super().__init__()
        self._request = request
        self._prompts = [
            *(_Prompt(text("? ", INFO) + block(question), _YES) for question in request.questions),
            _Prompt(request.note, request.name_to_type or _YES),
        ]
        self._question, self._complaint, self._mode = Static(), Static(), Toggle(request.modes)
        self._field = Input(compact=True)
        self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = text("Confirm")
            dialog.border_subtitle = text("enter confirm · esc back")
            yield Static(text("On cluster ", MUTED) + badge(self._request.cluster, WARNING))
            yield Static(text(self._request.title, "bold"), classes="apart")
            yield from (self._question, self._field, self._complaint, self._mode)

    def on_mount(self) -> None:
        self._prompt()

    def _prompt(self) -> None:
        question, answer = self._prompts[0]
        self._question.update(Content.assemble(question, "\nType ", text(answer, f"{ACCENT} bold"), " to continue:"))
        self._field.value = ""

    def action_change_mode(self) -> None:
        self._mode.select_next()

    def on_input_changed(self) -> None:
        self._complaint.update("")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        answer, typed = self._prompts[0].answer, event.value.strip()
        if typed != answer and not (answer == _YES and typed.lower() in (_YES, "y")):
            self._complaint.update(text(f"✖ Type {answer} exactly, or press esc to cancel.", ERROR))
        elif len(self._prompts) > 1:
            del self._prompts[0]
            self._prompt()
        elif self.is_active:
            self.dismiss(self._mode.selected)
