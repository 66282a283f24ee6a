"""All that a screen or a report shows of one moment, as an immutable value."""

from msgspec import Struct

from console.graph.nodes import Forest
from console.model.events import Covered, Progress, SourceInfo
from console.model.findings import Finding, Severity
from console.model.kinds import Key


class Pending(Struct, frozen=True):
    """A bad-looking state that is too recent to judge. It becomes a finding if it lasts until `due`."""

    code: str
    key: Key
    due: float


class Limited(Struct, frozen=True):
    """A check that may have missed its fault, for want of these kinds."""

    code: str
    unread: tuple[str, ...]


class FailedCheck(Struct, frozen=True, order=True):
    """A check that crashed. What it last found there stands, and proves nothing about the present."""

    code: str
    scope: str  # The namespace or object that it was run for.
    error: str


class Snapshot(Struct, frozen=True, kw_only=True):
    source: SourceInfo
    time: float  # 0 for an input that has no timestamp.
    synced: bool  # Until then nothing has been diagnosed, so no findings does not mean healthy.
    last_contact: float
    namespace: str | None = None
    progress: Progress | None = None
    findings: tuple[Finding, ...] = ()  # Active before resolved, by harm, each root before its consequences.
    pending: tuple[Pending, ...] = ()
    forest: Forest = Forest()
    coverage: tuple[Covered, ...] = ()  # At least one entry for every kind that olmconsole reads.
    stale: tuple[Covered, ...] = ()
    limited: tuple[Limited, ...] = ()
    failed_checks: tuple[FailedCheck, ...] = ()
    notices: tuple[str, ...] = ()
    operators: int = 0  # How many `list` has. With a namespace, those installed there.

    @property
    def roots(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.caused_by is None]

    def consequences(self, root: Finding) -> list[Finding]:
        root_id = root.id
        return [finding for finding in self.findings if finding.caused_by == root_id]

    def finding(self, id: str | None) -> Finding | None:
        return next((finding for finding in self.findings if finding.id == id), None)

    def total(self, severity: Severity) -> int:
        """Of the findings that count, consequences included."""
        return sum(finding.counts and finding.severity is severity for finding in self.findings)

    def fails(self, threshold: Severity) -> bool:
        return any(finding.counts and finding.severity.rank <= threshold.rank for finding in self.findings)
