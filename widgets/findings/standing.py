"""How far the findings can be trusted: what was not read, and what is too recent to judge."""

from collections.abc import Iterator

from textual.content import Content

from console.graph.picture import Picture
from console.model.clock import format_age
from console.model.events import Read
from console.model.text import count, listing
from console.reports.summary import not_read, verdict
from widgets.look import BLANK, ERROR, GOOD, INFO, MUTED, WARNING, hanging, heading, meter, text

_MOST_LISTED = 30


def progress_line(picture: Picture | None) -> Content:
    progress = picture.progress if picture else None
    if progress is None:
        return text("Reading…", MUTED)
    words = text(progress.text, MUTED)
    if not progress.total:
        return words + text(f"  {progress.done:,}" * bool(progress.done), MUTED)
    return meter(progress.done / progress.total, 16) + text(f" {progress.done:,}/{progress.total:,}  ") + words


def caveats(picture: Picture) -> list[Content]:
    parts = (
        (picture.stale, "▲ out of date", ERROR),
        (not_read(picture), "? not all was read", WARNING),
        (picture.pending, f"◔ {len(picture.pending)} too recent to judge", INFO),
        (picture.notices, f"! {count(len(picture.notices), 'notice')}", WARNING),
    )
    return [text(words, style) for present, words, style in parts if present]


def all_clear(picture: Picture) -> Content:
    """A tick only if all was read and judged."""
    if not picture.synced:
        return text("Nothing is judged until all is read.", MUTED)
    if caveats(picture):
        return text("No active findings in what was read.")
    return text("✔ No active findings." if picture.findings else "✔ No findings.", f"{GOOD} bold")


def standing_lines(picture: Picture, width: int) -> Iterator[Content]:
    troubled = any(finding.active for finding in picture.findings)
    yield from hanging("", text(verdict(picture), "bold") if troubled else all_clear(picture), width)
    if not picture.synced:
        return
    details = dict.fromkeys(
        f"{entry.kind}: {entry.detail}"
        for entry in picture.coverage
        if entry.detail and entry.status in (Read.FORBIDDEN, Read.FAILED, Read.STALE)
    )
    sections = {
        "Not read": not_read(picture),
        "Too recent to judge": [
            f"{each.code} on {each.key}, if it lasts {format_age(each.due - picture.time)} more"
            for each in picture.pending
        ],
        "Notices": list(picture.notices),
        "What the server said": list(details),
        "Checks that may have missed a fault": [
            f"{each.code}, without {listing(each.unread)}" for each in picture.limited
        ],
    }
    for title, facts in sections.items():
        if facts:
            yield from (BLANK, heading(title))
            more = [f"and {len(facts) - _MOST_LISTED:,} more"] * (len(facts) > _MOST_LISTED)
            for fact in facts[:_MOST_LISTED] + more:
                yield from hanging("• ", text(fact, MUTED), width)
    if not any(sections.values()):
        yield from hanging("", text("All that the checks need was read.", MUTED), width)
