"""The sentences that frame every report: which source, how much is wrong, and what was not read."""

from collections import defaultdict

from console.graph.picture import Picture
from console.model.clock import format_time
from console.model.events import Covered, Read, Timing
from console.model.findings import Finding, Severity
from console.model.text import count, listing

_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_UNREAD = {
    Read.FORBIDDEN: "Forbidden",
    Read.FAILED: "Could not be read",
    Read.STALE: "Out of date",
    Read.PARTIAL: "Read in part",
    Read.NOT_COLLECTED: "Not collected",
}


def heading(picture: Picture) -> str:
    source = picture.source
    parts = (
        source.name if source.type in ("cluster", "demo") else f"{source.name} ({source.type})",
        source.user,
        f"namespace {picture.namespace}" if picture.namespace else "",
        format_time(picture.time) if picture.time else "",
        count(picture.operators, "operator"),
    )
    return " · ".join(filter(None, parts))


def verdict(picture: Picture) -> str:
    totals = [count(picture.total(each), noun) for each, noun in _NOUNS.items() if picture.total(each)]
    roots = sum(finding.counts for finding in picture.roots)
    if totals:
        fewer = roots < sum(finding.counts for finding in picture.findings)
        sentence = listing(totals) + (f", from {count(roots, 'root cause')}." if fewer else ".")
    else:
        sentence = "No active findings" if picture.findings else "No findings"
        sentence += " in what was read." if picture.limited or picture.stale else "."
    others = (
        (sum(finding.active and bool(finding.silenced) for finding in picture.findings), "silenced"),
        (sum(not finding.active for finding in picture.findings), "resolved"),
        (len(picture.pending), "too recent to judge"),
    )
    return " ".join((sentence, *(f"{number} {what}." for number, what in others if number)))


def fix_command(picture: Picture, root: Finding, source_options: str, *, dry_run: bool = False) -> str:
    dry_run |= picture.source.timing is not Timing.LIVE
    return " ".join(filter(None, ("olmconsole fix", root.id, source_options, "--dry-run" * dry_run)))


def olm_says(finding: Finding) -> str:
    """OLM's own words, unless the evidence quotes them already."""
    quoted = any(finding.original.rstrip(".") in fact for fact in finding.evidence)
    return "" if quoted else finding.original


def not_read(picture: Picture) -> list[str]:
    """A line for each way of not knowing. A kind read wherever it matters is left out."""
    wanted = {kind for limited in picture.limited for kind in limited.unread}
    groups: dict[Read, dict[str, list[Covered]]] = defaultdict(lambda: defaultdict(list))
    for entry in picture.coverage:
        by_design = entry.status in (Read.PARTIAL, Read.NOT_COLLECTED) and entry.kind not in wanted
        if entry.status in _UNREAD and not by_design:
            groups[entry.status][entry.kind].append(entry)
    lines = [
        f"{words}: {', '.join(_kind(kind, entries) for kind, entries in groups[status].items())}."
        for status, words in _UNREAD.items()
        if status in groups
    ]
    if picture.limited:
        lines.append(f"{count(len(picture.limited), 'check')} may therefore have missed a fault.")
    return lines


def _kind(kind: str, entries: list[Covered]) -> str:
    namespaces = [entry.namespace for entry in entries if entry.namespace]
    return f"{kind} (in {listing(namespaces, 3)})" if len(namespaces) == len(entries) else kind
