"""An edge in a few cells, and in sentences. Only a UID that was compared gets a tick."""

from textual.content import Content

from console.graph.links import Link, Match
from widgets.look import ERROR, FAINT, GOOD, MUTED, WARNING, text

WIDTH = 21

_SHORT = {"ownerReference": "owner", "installPlanRef": "planRef", "installStrategy": "strategy", "sharedPlan": "shared"}


def edge(link: Link, *, alarming: bool) -> Content:
    """A pruned plan is missing too, so that alarms only where a finding says that it should."""
    match link.match:
        case Match.UID:
            verdict = text("✔ ", GOOD) + text(link.live_uid[:4], MUTED)
        case Match.STALE:
            verdict = text("✖ {} ≠ {}".format(*_differing(link)), f"{ERROR} bold")
        case Match.MISSING:
            verdict = text("✖ gone", ERROR) if alarming else text("– gone", MUTED)
        case Match.UNKNOWN:
            verdict = text("? unread", WARNING)
        case Match.NAME:
            verdict = text("· name", MUTED)
    return verdict + text(f" {_SHORT.get(link.via, link.via)}", FAINT)


def edge_sentence(link: Link) -> Content:
    outcome, style = {
        Match.UID: (f"✔ The UID matches: {link.live_uid}", GOOD),
        Match.STALE: (f"✖ It records UID {link.recorded_uid}, but the live one is {link.live_uid}", ERROR),
        Match.NAME: ("By name: there is no UID to compare.", MUTED),
        Match.MISSING: ("That object no longer exists.", WARNING),
        Match.UNKNOWN: ("That object was not read, so the link is unchecked.", WARNING),
    }[link.match]
    return text(f"{link.via} → {link.target}") + "\n" + text(outcome, style)


def _differing(link: Link) -> tuple[str, str]:
    """The first four characters of each, or the first four that show a difference."""
    recorded, live = link.recorded_uid, link.live_uid
    pieces = ((recorded[at : at + 4], live[at : at + 4]) for at in range(max(len(recorded), len(live))))
    return next((pair for pair in pieces if pair[0] != pair[1]), (recorded, live))
