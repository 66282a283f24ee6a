"""Metrics, for `check -o prometheus` and `export`. Alerts rely on these names and labels: add, never rename."""

from collections.abc import Callable, Iterator, Sequence

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily

from console.graph.snapshot import Snapshot
from console.model.events import Read
from console.model.findings import Finding, Severity
from console.model.text import one_line
from console.reports.results import CheckReport, ClusterResult

_GAUGES = {
    "up": "1 if the cluster has been read, 0 if not.",
    "stale": "1 while a watch is down, so that the findings may be out of date.",
    "last_contact_timestamp_seconds": "When the API server last responded.",
    "operators": "Subscriptions, ClusterExtensions, and CSVs without a Subscription.",
    "findings": "Active findings that are not silenced, by severity.",
    "silenced_findings": "Active findings that the config file silences.",
    "finding": "1 for each active finding.",
    "finding_resolved_timestamp_seconds": "When a finding was resolved. It shows one that fell between two scrapes.",
    "unread_kind": "1 for each kind that is forbidden or cannot be read, anywhere.",
    "limited_checks": "Checks that may have missed a fault, because a kind that they need was not read.",
}

Sample = tuple[str, dict[str, str], float]


class Metrics:
    """A collector for prometheus-client, which takes a new snapshot at each scrape."""

    def __init__(self, look: Callable[[], Sequence[ClusterResult]]) -> None:
        self._look = look
        self.registry = CollectorRegistry()
        self.registry.register(self)

    def collect(self) -> list[GaugeMetricFamily]:
        families = {name: GaugeMetricFamily(f"olmconsole_{name}", about) for name, about in _GAUGES.items()}
        for cluster, snapshot, error in self._look():
            for name, labels, value in _samples(snapshot, complete=not error):
                safe = {label: one_line(text) for label, text in ({"cluster": cluster} | labels).items()}
                families[name].add_sample(families[name].name, safe, value)
        return list(families.values())


def render(report: CheckReport) -> str:
    return generate_latest(Metrics(lambda: report.clusters).registry).decode()


def _samples(snapshot: Snapshot | None, *, complete: bool) -> Iterator[Sample]:
    """Yield a cluster's samples. An incomplete read gives only `up`, because a count of 0 would mean healthy."""
    yield "up", {}, bool(snapshot and snapshot.synced and complete)
    if snapshot is None or not snapshot.synced or not complete:
        return
    yield "stale", {}, bool(snapshot.stale)
    yield "last_contact_timestamp_seconds", {}, snapshot.last_contact
    yield "operators", {}, snapshot.operators
    yield "limited_checks", {}, len(snapshot.limited)
    yield "silenced_findings", {}, sum(finding.active and not finding.counts for finding in snapshot.findings)
    for severity in Severity:
        yield "findings", {"severity": severity.value}, snapshot.total(severity)
    for finding in snapshot.findings:
        if finding.resolved is None:
            yield "finding", _labels(finding), 1
        else:
            yield "finding_resolved_timestamp_seconds", _labels(finding), finding.resolved
    unread = {(read.kind, read.status) for read in snapshot.coverage if read.status in (Read.FORBIDDEN, Read.FAILED)}
    for kind, status in sorted(unread):
        yield "unread_kind", {"kind": kind, "status": status.value}, 1


def _labels(finding: Finding) -> dict[str, str]:
    return finding.object.key._asdict() | {
        "id": finding.id,
        "code": finding.code,
        "severity": finding.severity.value,
        "root": str(finding.caused_by is None).lower(),
        "silenced": str(bool(finding.silenced)).lower(),
    }
