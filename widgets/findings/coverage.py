"""How far the findings can be trusted: what was not read, and what is too recent to judge."""

from collections.abc import Iterator

from textual.content import Content

from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.events import Read
from console.model.text import count, listing
from console.reports.summary import not_read, totals_line
from widgets.look import BLANK, ERROR, GOOD, INFO, MUTED, WARNING, hanging, heading, meter, text

_MOST_LISTED = 30


def progress_line(snapshot: Snapshot | None) -> Content:
    progress = snapshot.progress if snapshot else None
    if progress is None:
        return text("Reading…", MUTED)
    words = text(progress.text, MUTED)
    if not progress.total:
        return words + text(f"  {progress.done:,}" * bool(progress.done), MUTED)
    return meter(progress.done / progress.total, 16) + text(f" {progress.done:,}/{progress.total:,}  ") + words


def caveats(snapshot: Snapshot) -> list[Content]:
    parts = (
        (snapshot.stale, "▲ out of date", ERROR),
        (not_read(snapshot), "? not all was read", WARNING),
        (snapshot.pending, f"◔ {len(snapshot.pending)} too recent to judge", INFO),
        (snapshot.notices, f"! {count(len(snapshot.notices), 'notice')}", WARNING),
    )
    return [text(words, style) for present, words, style in parts if present]


def all_clear(snapshot: Snapshot) -> Content:
    """A tick only if all was read and judged."""
    if not snapshot.synced:
        return text("The checks run once everything is read.", MUTED)
    if caveats(snapshot):
        return text("No active findings in what was read.")
    return text("✔ No active findings." if snapshot.findings else "✔ No findings.", f"{GOOD} bold")


def coverage_lines(snapshot: Snapshot, width: int) -> Iterator[Content]:
    failing = any(finding.active for finding in snapshot.findings)
    yield from hanging("", text(totals_line(snapshot), "bold") if failing else all_clear(snapshot), width)
    if not snapshot.synced:
        return
    details = dict.fromkeys(
        f"{entry.kind}: {entry.detail}"
        for entry in snapshot.coverage
        if entry.detail and entry.status in (Read.FORBIDDEN, Read.FAILED, Read.STALE)
    )
    sections = {
        "Not read": not_read(snapshot),
        "Too recent to judge": [
            f"{state.code} on {state.key}, if it lasts {format_age(state.due - snapshot.time)} more"
            for state in snapshot.pending
        ],
        "Notices": list(snapshot.notices),
        "What the server said": list(details),
        "Checks that may have missed a fault": [
            f"{check.code}, without {listing(check.unread)}" for check in snapshot.limited
        ],
    }
    for title, facts in sections.items():
        if facts:
            yield from (BLANK, heading(title))
            more = [f"and {len(facts) - _MOST_LISTED:,} more"] * (len(facts) > _MOST_LISTED)
            for fact in facts[:_MOST_LISTED] + more:
                yield from hanging("• ", text(fact, MUTED), width)
    if not any(sections.values()):
        yield from hanging("", text("Everything that the checks need was read.", MUTED), width)
