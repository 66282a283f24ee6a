"""The help screen, which lists the keys and the symbols."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen

from widgets.formatting import BLANK, ERROR, GOOD, INFO, MUTED, WARNING, fit, heading, text
from widgets.main.commands import GROUPS
from widgets.page import Page

_COLUMN = 36
_SYMBOLS = (
    (text("✖ ", ERROR) + text("▲ ", WARNING) + text("●", INFO), "Error, warning, note"),
    (text("○", MUTED), "Silenced finding"),
    (text("✔ 9f2c", GOOD), "Reference's UID matches"),
    (text("✖ 7b ≠ 9f", ERROR), "Recorded UID ≠ live UID"),
    (text("· name", MUTED), "Reference has no UID"),
    (text("? unread", WARNING), "Its target was not read"),
    (text("↻", ERROR), "Re-created in a loop"),
    (text("▂", ERROR) + text("▆", GOOD), "Wrong, correct value"),
)


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark", "dismiss")]

    def compose(self) -> ComposeResult:
        page = Page(_help_lines, classes="dialog")
        page.border_title, page.border_subtitle = text("Keys and symbols"), text("j k scroll · esc close")
        yield page


def _help_lines(width: int) -> Iterator[Content]:
    sections = {name: [(text(key, "bold"), title) for key, _, title in group] for name, group in GROUPS.items()}
    columns: list[list[Content]] = [[] for _ in range(max(1, width // _COLUMN))]
    for name, entries in (sections | {"Symbols": list(_SYMBOLS)}).items():
        column = min(columns, key=len)
        column += [BLANK, heading(name)] if column else [heading(name)]
        column += (fit(label, 10) + text(meaning, MUTED) for label, meaning in entries)
    for cells in zip_longest(*columns, fillvalue=BLANK):
        yield Content.assemble(*(fit(cell, width // len(columns)) for cell in cells))
