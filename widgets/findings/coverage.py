"""Says how complete the findings are: what could not be read, and what is too recent to report."""

from collections.abc import Iterator

from textual.content import Content

from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.events import Read
from console.model.text import count, listing
from console.reports.summary import not_read, totals_line
from widgets.formatting import BLANK, ERROR, GOOD, INFO, MUTED, WARNING, hanging, heading, progress_bar, text

_MAX_LISTED = 30


def progress_line(snapshot: Snapshot | None) -> Content:
    progress = snapshot.progress if snapshot else None
    if progress is None:
        return text("Loading operators…", MUTED)
    words = text(progress.text, MUTED)
    if not progress.total:
        return words + text(f"  {progress.done:,}" if progress.done else "", MUTED)
    return progress_bar(progress.done / progress.total, 16) + text(f" {progress.done:,}/{progress.total:,}  ") + words


def caveats(snapshot: Snapshot) -> list[Content]:
    parts = (
        (snapshot.stale, "▲ out of date", ERROR),
        (not_read(snapshot), "? incomplete data", WARNING),
        (snapshot.pending, f"◔ {len(snapshot.pending)} unconfirmed", INFO),
        (snapshot.notices, f"! {count(len(snapshot.notices), 'notice')}", WARNING),
    )
    return [text(words, style) for present, words, style in parts if present]


def no_findings_line(snapshot: Snapshot) -> Content:
    """Say that there are no findings. It gets a tick only if everything was read and checked."""
    if not snapshot.synced:
        return text("The checks start when all objects have been loaded.", MUTED)
    if caveats(snapshot):
        return text("No active findings, but the results are incomplete.")
    return text("✔ No active findings." if snapshot.findings else "✔ No findings.", f"{GOOD} bold")


def coverage_lines(snapshot: Snapshot, width: int) -> Iterator[Content]:
    failing = any(finding.active for finding in snapshot.findings)
    yield from hanging("", text(totals_line(snapshot), "bold") if failing else no_findings_line(snapshot), width)
    if not snapshot.synced:
        return
    details = dict.fromkeys(
        f"{entry.kind}: {entry.detail}"
        for entry in snapshot.coverage
        if entry.detail and entry.status in (Read.FORBIDDEN, Read.FAILED, Read.STALE)
    )
    sections = {
        "Not read": not_read(snapshot),
        "Unconfirmed: these may clear by themselves": [
            f"{state.key}: {state.code} will be reported if it lasts another {format_age(state.due - snapshot.time)}"
            for state in snapshot.pending
        ],
        "Notices": list(snapshot.notices),
        "Errors from the API server": list(details),
        "Checks that may have missed a problem": [
            f"{check.code} could not read {listing(check.unread)}" for check in snapshot.limited
        ],
    }
    for title, facts in sections.items():
        if facts:
            yield from (BLANK, heading(title))
            more = [f"and {len(facts) - _MAX_LISTED:,} more"] if len(facts) > _MAX_LISTED else []
            for fact in facts[:_MAX_LISTED] + more:
                yield from hanging("• ", text(fact, MUTED), width)
    if not any(sections.values()):
        yield from hanging("", text("All the objects that the checks need were read.", MUTED), width)
