"""Every command of the main screen, once: the bindings, the palette and the help are made from this."""

from typing import NamedTuple

from textual.binding import Binding, BindingType

from widgets.picker import Choice


class Command(NamedTuple):
    key: str
    action: str  # Empty for a key that a pane handles, and that is listed only in the help.
    title: str


REPLAY = "Replay"
GROUPS = {
    "Find": (
        Command("n", "next_problem(1)", "Next problem"),
        Command("N", "next_problem(-1)", "Previous problem"),
        Command("ctrl+z", "problems_only", "Problems only"),
        Command("/", "filter", "Filter, or search text"),
        Command("i", "standing", "What was not read"),
    ),
    "Repair": (
        Command("f", "fix", "Fix the finding"),
        Command("ctrl+o", "dance", "OLM dance"),
    ),
    "Look": (
        Command("d", "open('why')", "Why: describe it"),
        Command("o", "original", "OLM's own words"),
        Command("y", "open('yaml')", "YAML"),
        Command("t", "open('timeline')", "Timeline of the operator"),
        Command("T", "open('history')", "Timeline of the cluster"),
        Command("l", "open('logs')", "Logs"),
        Command("u", "open('upgrades')", "Before an upgrade"),
        Command("z", "zoom", "Zoom the pane"),
    ),
    "Move": (
        Command("j k ↓ ↑", "", "Down, up"),
        Command("g G", "", "First, last"),
        Command("→ ← space", "", "Open, fold, toggle"),
        Command("e", "", "Open all below"),
        Command("tab", "", "Next pane"),
        Command("esc", "", "Back, or clear the filter"),
    ),
    "In logs": (
        Command("s", "", "Container, or OLM's log"),
        Command("p", "", "Previous container"),
        Command("G", "", "Follow again"),
    ),
    REPLAY: (
        Command("p", "replay('play')", "Play or pause"),
        Command(".", "replay('step')", "Step forward"),
        Command(",", "replay('step back')", "Step back"),
        Command("+", "replay('faster')", "Play faster"),
        Command("-", "replay('slower')", "Play slower"),
        Command("]", "replay('next finding')", "Jump to next finding"),
        Command("[", "replay('previous finding')", "Jump to previous finding"),
    ),
    "Console": (
        Command("c", "copy", "Copy what is selected"),
        Command("ctrl+s", "save", "Save as a recording"),
        Command("C", "app.choose_context", "Switch context (ctx)"),
        Command("ctrl+t", "app.choose_theme", "Theme"),
        Command(":", "palette", "Commands"),
        Command("?", "help", "Help"),
        Command("q", "app.quit", "Quit"),
    ),
}


def bindings() -> list[BindingType]:
    keyed = (command for group in GROUPS.values() for command in group if command.action)
    # A comma separates the keys of a binding, so it goes by name.
    return [Binding(key.replace(",", "comma"), action, title, id=action) for key, action, title in keyed]


def palette(*, replaying: bool) -> list[Choice]:
    commands = (command for name, group in GROUPS.items() if replaying or name != REPLAY for command in group)
    return [Choice(action, title, key) for key, action, title in commands if action not in ("", "palette")]
