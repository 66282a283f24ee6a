"""Describes the reference between two objects. Only a UID that was compared gets a tick."""

from textual.content import Content

from console.graph.links import Link, Match
from widgets.formatting import ERROR, FAINT, GOOD, MUTED, WARNING, text

WIDTH = 21

_SHORT = {
    "ownerReference": "owner",
    "installPlanRef": "planRef",
    "installStrategy": "strategy",
    "sharedPlan": "shared",
    "catalogSelector": "selector",
}


def edge(link: Link, *, is_fault: bool) -> Content:
    """Return the tree's last column. OLM prunes old plans, so a missing target is an error only if `is_fault`."""
    match link.match:
        case Match.UID:
            verdict = text("✔ ", GOOD) + text(link.live_uid[:4], MUTED)
        case Match.STALE:
            verdict = text("✖ {} ≠ {}".format(*_differing(link)), f"{ERROR} bold")
        case Match.MISSING:
            verdict = text("✖ gone", ERROR) if is_fault else text("– gone", MUTED)
        case Match.UNKNOWN:
            verdict = text("? unread", WARNING)
        case Match.NAME:
            verdict = text("· name", MUTED)
    return verdict + text(f" {_SHORT.get(link.via, link.via)}", FAINT)


def edge_sentence(link: Link) -> Content:
    outcome, style = {
        Match.UID: (f"✔ The UID matches: {link.live_uid}", GOOD),
        Match.STALE: (
            f"✖ The reference has UID {link.recorded_uid}, but the object now has UID {link.live_uid}",
            ERROR,
        ),
        Match.NAME: ("The reference is by name, so there is no UID to compare.", MUTED),
        Match.MISSING: ("The referenced object no longer exists.", WARNING),
        Match.UNKNOWN: ("The referenced object could not be read, so its UID was not checked.", WARNING),
    }[link.match]
    return text(f"{link.via} → {link.target}") + "\n" + text(outcome, style)


def _differing(link: Link) -> tuple[str, str]:
    """Return the first four characters of each UID, or the first four that show a difference."""
    recorded, live = link.recorded_uid, link.live_uid
    pieces = ((recorded[at : at + 4], live[at : at + 4]) for at in range(max(len(recorded), len(live))))
    return next((pair for pair in pieces if pair[0] != pair[1]), (recorded, live))
