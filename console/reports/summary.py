"""The sentences that frame every report: which source, how much is wrong, and what was not read."""

from collections import defaultdict

from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.commands import olmconsole
from console.model.events import Covered, Read
from console.model.findings import Finding, Severity
from console.model.text import count, listing

_NOUNS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_UNREAD = {
    Read.FORBIDDEN: "Forbidden by RBAC",
    Read.FAILED: "Could not be read",
    Read.STALE: "Out of date",
    Read.PARTIAL: "Partly read",
    Read.NOT_COLLECTED: "Not collected",
}


def heading(snapshot: Snapshot) -> str:
    source = snapshot.source
    parts = (
        source.name if source.type in ("cluster", "demo") else f"{source.name} ({source.type})",
        source.user,
        f"namespace {snapshot.namespace}" if snapshot.namespace else "",
        format_time(snapshot.time) if snapshot.time else "",
        count(snapshot.operators, "operator"),
    )
    return " · ".join(filter(None, parts))


def totals_line(snapshot: Snapshot, error: str = "") -> str:
    totals = [count(snapshot.total(level), noun) for level, noun in _NOUNS.items() if snapshot.total(level)]
    roots = sum(finding.counts for finding in snapshot.roots)
    if totals:
        fewer = roots < sum(finding.counts for finding in snapshot.findings)
        sentence = listing(totals) + (f", from {count(roots, 'root cause')}." if fewer else ".")
    else:
        sentence = "No active findings" if snapshot.findings else "No findings"
        sentence += " in what was read." if snapshot.limited or snapshot.stale or error else "."
    incomplete = [f"Incomplete: {error}"] if error else []
    others = (
        (sum(finding.active and bool(finding.silenced) for finding in snapshot.findings), "silenced"),
        (sum(not finding.active for finding in snapshot.findings), "resolved"),
        (len(snapshot.pending), "too recent to judge"),
    )
    return " ".join((sentence, *(f"{number} {what}." for number, what in others if number), *incomplete))


def fix_command(snapshot: Snapshot, root: Finding, *, dry_run: bool = False) -> str:
    # The id alone would also approve the plan for the next version.
    plan = root.facts.plan if "approve-plan" in root.remedies[:1] else None
    options = (*(("--choose", plan.name) if plan else ()), *(("--dry-run",) if dry_run else ()))
    return olmconsole("fix", root.id, *options).render(snapshot.source)


def advised_commands(snapshot: Snapshot, finding: Finding) -> list[str]:
    return [command.render(snapshot.source) for command in finding.commands]


def olm_says(finding: Finding) -> str:
    """Return OLM's own message, unless the evidence already quotes it, whole or shortened."""
    words = " ".join(finding.original.split()).rstrip(".")
    quoted = any(words in fact or fact.startswith(f"OLM says: {words[:40]}") for fact in finding.evidence)
    return "" if quoted else finding.original


def not_read(snapshot: Snapshot) -> list[str]:
    """List the kinds that were not read, by reason. A kind that was read wherever it is needed is omitted."""
    wanted = {kind for limited in snapshot.limited for kind in limited.unread}
    groups: dict[Read, dict[str, list[Covered]]] = defaultdict(lambda: defaultdict(list))
    for entry in snapshot.coverage:
        by_design = entry.status in (Read.PARTIAL, Read.NOT_COLLECTED) and entry.kind not in wanted
        if entry.status in _UNREAD and not by_design:
            groups[entry.status][entry.kind].append(entry)
    lines = [
        f"{words}: {', '.join(_kind(kind, entries) for kind, entries in groups[status].items())}."
        for status, words in _UNREAD.items()
        if status in groups
    ]
    if snapshot.limited:
        lines.append(f"{count(len(snapshot.limited), 'check')} may have missed a fault because of this.")
        if snapshot.source.type == "dump":
            lines.append(
                "To save everything that the checks read, run this against the cluster: olmconsole collect FILE"
            )
    return lines


def _kind(kind: str, entries: list[Covered]) -> str:
    namespaces = [entry.namespace for entry in entries if entry.namespace]
    return f"{kind} (in {listing(namespaces, 3)})" if len(namespaces) == len(entries) else kind
