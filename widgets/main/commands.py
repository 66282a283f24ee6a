"""The main screen's commands. The key bindings, the command palette and the help are all built from this table."""

from typing import NamedTuple

from textual.binding import Binding, BindingType

from widgets.picker import Choice


class KeyCommand(NamedTuple):
    key: str
    action: str  # Empty for a key that a pane handles, and that is listed only in the help.
    title: str


REPLAY = "Replay"
GROUPS = {
    "Find": (
        KeyCommand("n", "next_problem(1)", "Next problem"),
        KeyCommand("N", "next_problem(-1)", "Previous problem"),
        KeyCommand("ctrl+z", "problems_only", "Show only problems"),
        KeyCommand("/", "filter", "Filter, or search text"),
        KeyCommand("i", "coverage", "What could not be read"),
    ),
    "Change": (
        KeyCommand("f", "fix", "Fix the selected finding"),
        KeyCommand("ctrl+o", "dance", "Reinstall (the OLM dance)"),
        KeyCommand("U", "upgrade", "Upgrade the operator"),
        KeyCommand("R", "rollback", "Roll back the operator"),
        KeyCommand("S", "search", "Search catalogs, install"),
    ),
    "Inspect": (
        KeyCommand("d", "open('why')", "Why: explain the finding"),
        KeyCommand("o", "original", "OLM's original message"),
        KeyCommand("y", "open('yaml')", "YAML"),
        KeyCommand("t", "open('timeline')", "Timeline of the operator"),
        KeyCommand("T", "open('history')", "Timeline of the cluster"),
        KeyCommand("l", "open('logs')", "Logs"),
        KeyCommand("u", "open('upgrades')", "Upgrades and rollbacks"),
        KeyCommand("z", "zoom", "Maximize or restore pane"),
    ),
    "Move": (
        KeyCommand("j k ↓ ↑", "", "Down, up"),
        KeyCommand("g G", "", "First, last"),
        KeyCommand("→ ← space", "", "Expand, collapse, toggle"),
        KeyCommand("e", "", "Expand everything below"),
        KeyCommand("tab", "", "Next pane"),
        KeyCommand("esc", "", "Back, or clear the filter"),
    ),
    "In upgrades": (
        KeyCommand("space", "", "Mark or unmark"),
        KeyCommand("a", "", "Mark all, or none"),
        KeyCommand("U", "", "Upgrade those marked"),
        KeyCommand("v", "", "Preview; again for details"),
    ),
    "In logs": (
        KeyCommand("s", "", "Choose a container"),
        KeyCommand("p", "", "Log before last restart"),
        KeyCommand("G", "", "Follow new lines"),
    ),
    REPLAY: (
        KeyCommand("p", "replay('play')", "Play or pause"),
        KeyCommand(".", "replay('step')", "Step forward"),
        KeyCommand(",", "replay('step back')", "Step back"),
        KeyCommand("+", "replay('faster')", "Play faster"),
        KeyCommand("-", "replay('slower')", "Play slower"),
        KeyCommand("]", "replay('next finding')", "Jump to next finding"),
        KeyCommand("[", "replay('previous finding')", "Jump to previous finding"),
    ),
    "Console": (
        KeyCommand("c", "copy", "Copy the selection"),
        KeyCommand("ctrl+s", "save", "Save as a recording"),
        KeyCommand("C", "app.choose_context", "Switch context (ctx)"),
        KeyCommand("ctrl+t", "app.choose_theme", "Choose a theme"),
        KeyCommand(":", "palette", "Search the commands"),
        KeyCommand("?", "help", "Help"),
        KeyCommand("q", "app.quit", "Quit"),
    ),
}


def bindings() -> list[BindingType]:
    keyed = (command for group in GROUPS.values() for command in group if command.action)
    # A comma separates the keys of a binding, so it goes by name.
    return [Binding(key.replace(",", "comma"), action, title, id=action) for key, action, title in keyed]


def palette(*, replaying: bool) -> list[Choice]:
    commands = (command for name, group in GROUPS.items() if replaying or name != REPLAY for command in group)
    return [Choice(action, title, key) for key, action, title in commands if action not in ("", "palette")]
