"""The log of a long watch: a line when a finding comes or goes, and when the view goes stale or recovers."""

from collections.abc import Iterable, Iterator

from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.findings import Finding
from console.model.masking import masked_text
from console.model.text import listing


def change_log(snapshots: Iterable[Snapshot]) -> Iterator[str]:
    known: dict[str, Finding] = {}
    told: set[str] = set()
    was_stale = False
    for snapshot in snapshots:
        active = {finding.id: finding for finding in snapshot.findings if finding.counts}
        lines = [f"warning: {notice}" for notice in snapshot.notices if notice not in told]
        if snapshot.stale and not was_stale:
            lines.append(f"stale: the watch of {listing(sorted({read.kind for read in snapshot.stale}))} is down")
        elif was_stale and not snapshot.stale:
            lines.append("live again")
        lines += (f"{_title(new)}: {masked_text(new.message)}" for id, new in active.items() if id not in known)
        lines += (f"resolved: {_title(old)}" for id, old in known.items() if id not in active)
        yield from (f"{format_time(snapshot.time)} {line}" for line in lines)
        known, told, was_stale = active, set(snapshot.notices), bool(snapshot.stale)


def _title(finding: Finding) -> str:
    return f"{finding.severity.value} {finding.code} [{finding.id}] on {finding.object.key}"
