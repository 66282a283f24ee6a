"""When each finding began and ended. A snapshot keeps only a finding's latest occurrence."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec import structs

from console.checks.diagnosis import Diagnosis
from console.model.clock import format_age
from console.model.findings import Finding, Severity
from console.timeline.milestone import Milestone


@dataclass
class _Occurrence:
    finding: Finding  # As it was first reported, or first reported as a root cause.
    began: float
    ended: float | None = None


class FindingHistory:
    def __init__(self) -> None:
        self._occurrences: list[_Occurrence] = []
        self._latest: dict[str, _Occurrence] = {}
        self._version = 0

    def update(self, diagnosis: Diagnosis, now: float) -> None:
        if diagnosis.version == self._version:
            return
        self._version = diagnosis.version
        for id, finding in (diagnosis.resolved | diagnosis.active).items():
            latest = self._latest.get(id)
            if latest and latest.ended is None:
                latest.ended = finding.resolved
                if latest.finding.caused_by and not finding.caused_by:
                    latest.finding = finding
            elif latest is None or latest.ended != finding.resolved:
                # A finding that returns can date itself from the same old timestamp as before.
                is_dated = finding.since and finding.since > ((latest and latest.ended) or 0)
                began = finding.since if is_dated and finding.since else min(now, finding.resolved or now)
                self._latest[id] = _Occurrence(finding, began, finding.resolved)
                self._occurrences.append(self._latest[id])

    def milestones(self, start: float) -> Iterator[Milestone]:
        """Yield each onset and end. Notes and consequences are minor. `start` is the time of the first view."""
        for occurrence in self._occurrences:
            finding, began, ended = occurrence.finding, occurrence.began, occurrence.ended
            undated = finding.since is None and began <= start
            root = self._latest.get(finding.caused_by or "")
            sentences = (
                f"{finding.code}: {finding.message}",
                f"This is caused by {root.finding.code} on {root.finding.object.key}." if root else "",
                "It began at or before this time." if undated else "",
            )
            onset = Milestone(
                began,
                "finding",
                finding.object.key,
                " ".join(filter(None, sentences)),
                related=tuple(ref.key for ref in finding.related),
                severity=finding.severity,
                reference=finding.id,
                code=finding.code,
                # A consequence that took an operator down is what a post-mortem is about.
                minor=finding.severity is Severity.INFO or (root is not None and not finding.operator_down),
                subject=finding.id,
            )
            yield onset
            if ended is not None:
                lasted = "" if undated else f" after {format_age(ended - began)}"
                text = f"{finding.code} ended{lasted}."
                yield structs.replace(onset, time=ended, type="resolved", text=text, severity=None, recovery=True)
