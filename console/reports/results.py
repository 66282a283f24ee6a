"""The results of `check`, for one cluster or several, from which every format is rendered."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from console.graph.snapshot import Snapshot
from console.model.findings import Finding, Severity
from console.model.masking import masked_text
from console.model.text import count, listing

if TYPE_CHECKING:
    from console.timeline.chronology import Chronology


class ClusterResult(NamedTuple):
    name: str
    snapshot: Snapshot | None
    error: str = ""  # Why there is no snapshot, or why it is incomplete.


class CheckReport(NamedTuple):
    """What a format's `render` is given."""

    clusters: Sequence[ClusterResult]
    is_fleet: bool
    threshold: Severity | None  # Of --fail-on.
    chronology: "Chronology | None" = None  # Of a recording or a watch, for Markdown.

    @property
    def single(self) -> tuple[Snapshot, str] | None:
        """The snapshot and the error, unless this is a fleet."""
        _, snapshot, error = self.clusters[0]
        return (snapshot, error) if snapshot and not self.is_fleet else None


def without_credentials(snapshot: Snapshot, *, show_env: bool) -> Snapshot:
    """Mask the findings' texts, because OLM's messages can quote a pod template or a proxy's address."""

    def safe(text: str) -> str:
        return masked_text(text, show_env=show_env)

    def safe_finding(finding: Finding) -> Finding:
        texts = {name: safe(getattr(finding, name)) for name in ("message", "original", "advice")}
        return structs.replace(finding, evidence=tuple(map(safe, finding.evidence)), **texts)

    return structs.replace(snapshot, findings=tuple(map(safe_finding, snapshot.findings)))


def fleet_table(fleet: Sequence[ClusterResult]) -> list[tuple[str, ...]]:
    """Return the headings, then a row for each cluster."""
    rows: list[tuple[str, ...]] = [("Cluster", "Operators", "Errors", "Warnings", "Result")]
    for name, snapshot, error in fleet:
        if snapshot is None:
            rows.append((name, "-", "-", "-", f"not read: {error}"))
            continue
        codes = listing(dict.fromkeys(root.code for root in snapshot.roots if root.counts), 3)
        result = f"incomplete: {error}" if error else codes or "no findings"
        limited = f"{count(len(snapshot.limited), 'check')} lacked data" if snapshot.limited else ""
        numbers = (snapshot.operators, snapshot.total(Severity.ERROR), snapshot.total(Severity.WARNING))
        rows.append((name, *map(str, numbers), "; ".join(filter(None, (result, limited)))))
    return rows


def fleet_totals(fleet: Sequence[ClusterResult]) -> str:
    unread = sum(bool(cluster.error) for cluster in fleet)
    failing = sum(bool(cluster.snapshot and cluster.snapshot.fails(Severity.WARNING)) for cluster in fleet)
    return f"{count(len(fleet), 'cluster')}: {failing} with errors or warnings, {unread} not read."
