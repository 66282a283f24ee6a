"""The typed confirmation, with the cluster's name in view."""

from enum import Enum
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from console.engine.proposal import Proposal
from console.model.text import count
from widgets.formatting import ACCENT, ERROR, FAINT, INFO, MUTED, WARNING, badge, block, key_hint, text

_YES = "yes"


class Pace(Enum):
    STRAIGHT_THROUGH = "run all steps"
    STEP_BY_STEP = "pause after each step"


class _Prompt(NamedTuple):
    question: Content
    answer: str


class Confirm(ModalScreen[Pace | None]):
    CSS_PATH = "confirm.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("tab", "change_pace")]

    def __init__(self, proposal: Proposal) -> None:
        super().__init__()
        self._proposal = proposal
        self._pace = Pace.STRAIGHT_THROUGH
        last = (
            text("This plan deletes objects.", WARNING)
            if proposal.name_to_type
            else text("This plan deletes nothing.", MUTED)
        )
        self._prompts = [
            *(_Prompt(text("? ", INFO) + block(question), _YES) for question in proposal.questions),
            _Prompt(last, proposal.name_to_type or _YES),
        ]
        self._question, self._complaint, self._paces = Static(), Static(), Static()
        self._field = Input(compact=True)
        self._field.cursor_blink = False

    def compose(self) -> ComposeResult:
        proposal = self._proposal
        steps = count(len(proposal.plan.steps) if proposal.plan else 0, "step")
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = text("Confirm")
            dialog.border_subtitle = text("enter confirm · esc back")
            yield Static(text("On cluster ") + badge(proposal.cluster, WARNING))
            yield Static(text(proposal.title, "bold") + text(f"\N{NO-BREAK SPACE}· {steps}", MUTED), classes="apart")
            yield from (self._question, self._field, self._complaint, self._paces)

    def on_mount(self) -> None:
        self._prompt()
        self._show_pace()

    def _prompt(self) -> None:
        question, answer = self._prompts[0]
        self._question.update(Content.assemble(question, "\nType ", text(answer, f"{ACCENT} bold"), " to continue:"))
        self._field.value = ""

    def _show_pace(self) -> None:
        paces = (text(f"◉ {pace.value}") if pace is self._pace else text(f"○ {pace.value}", FAINT) for pace in Pace)
        self._paces.update(Content("   ").join((*paces, key_hint("tab", "change"))))

    def action_change_pace(self) -> None:
        self._pace = next(pace for pace in Pace if pace is not self._pace)
        self._show_pace()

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
            self.dismiss(self._pace)
