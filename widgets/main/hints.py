"""Which keys the footer offers, most useful first."""

from collections.abc import Iterator

from console.model import codes
from console.model.findings import Finding
from widgets.key_bar import Hint
from widgets.main.panes import Panes
from widgets.selection import Selection

FAILED = (("C", "switch context"), ("q", "quit"))
_REPLAY = (("p", "play"), ("]", "next finding"), (".", "step"), (",", "back"), ("+", "faster"), ("-", "slower"))
_LOOKS = (("d", "why"), ("y", "yaml"), ("l", "logs"), ("t", "timeline"))


def hints(panes: Panes, *, replaying: bool) -> Iterator[Hint]:
    selection, detail = panes.selection, panes.detail
    inside = detail.has_focus_within
    if inside:
        yield ("esc", "back")
        yield from detail.tab.HINTS
    if replaying:
        yield from _REPLAY
    if selection and not (inside and detail.tab.WHOLE_SCREEN):
        if selection.to_fix:
            yield ("f", "approve" if awaits_approval(selection.to_fix) else "fix")
        if any(finding.counts for finding in selection.snapshot.findings) and not inside:
            yield ("n", "next problem")
    if inside:
        yield from (("c", "copy"), ("z", "zoom"), *_LOOKS)
    else:
        yield from (("/", "filter"), *_LOOKS[:3], (":", "commands"), _LOOKS[3])
        yield from [("ctrl+o", "dance")] * bool(selection and selection.subscription)
        yield from (("u", "upgrades"), ("ctrl+z", "problems only"), ("c", "copy"))
    yield ("?", "help")


def awaits_approval(finding: Finding) -> bool:
    """Nothing is broken, so the key opens a preview and is not called a fix."""
    return finding.code == codes.APPROVAL_PENDING


def why_no_fix(selection: Selection | None) -> str:
    findings = (selection.findings or selection.below) if selection else ()
    active = [finding for finding in findings if finding.active]
    if active:
        return f"There is no safe automatic repair for {active[0].code}. {active[0].advice}".strip()
    return "That finding is resolved." if findings else "There is no finding here to fix. Press n for the next problem."
