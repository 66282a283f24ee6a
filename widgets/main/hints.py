"""Which keys the footer offers, most useful first."""

from collections.abc import Iterator

from console.model import codes, kinds
from console.model.findings import Finding
from widgets.key_bar import Hint
from widgets.main.panes import Panes
from widgets.selection import Selection

FAILED = (("C", "switch context"), ("q", "quit"))
_REPLAY = (("p", "play"), ("]", "next finding"), (".", "step"), (",", "back"), ("+", "faster"), ("-", "slower"))
_TABS = (("d", "why"), ("y", "yaml"), ("l", "logs"), ("t", "timeline"))


def hints(panes: Panes, *, replaying: bool) -> Iterator[Hint]:
    selection, detail = panes.selection, panes.detail
    inside = detail.has_focus_within
    if inside:
        yield ("esc", "back")
        yield from detail.tab.hints
    if replaying:
        yield from _REPLAY
    if selection and not (inside and detail.tab.FULL_SCREEN):
        if selection.to_fix:
            yield ("f", "approve" if awaits_approval(selection.to_fix) else "fix")
        if any(finding.counts for finding in selection.snapshot.findings) and not inside:
            yield ("n", "next problem")
    if inside:
        yield from (("c", "copy"), ("z", "maximize"), *_TABS)
    else:
        yield from (("/", "filter"), ("u", "upgrades"), *_TABS[:3], (":", "commands"), _TABS[3])
        if selection and selection.upgradable and selection.upgradable.key.kind == kinds.SUBSCRIPTION:
            yield ("ctrl+o", "reinstall")
        yield from (("S", "search"), ("ctrl+z", "problems only"), ("c", "copy"))
    yield ("?", "help")


def awaits_approval(finding: Finding) -> bool:
    """Return whether the finding is only a pending approval, for which `f` opens a preview and not a repair."""
    return finding.code == codes.APPROVAL_PENDING


def no_fix_message(selection: Selection | None) -> str:
    findings = (selection.findings or selection.below) if selection else ()
    active = [finding for finding in findings if finding.active]
    if active:
        return f"There is no safe automatic repair for {active[0].code}. {active[0].advice}".strip()
    return (
        "This finding is already resolved."
        if findings
        else "The selected object has no finding. Press n to go to the next problem."
    )
