"""`check` for a ticket: root causes, their evidence, a recording's timeline, the trees, and what was not read."""

from collections.abc import Iterator, Sequence

from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.findings import Finding
from console.reports.chronology import chronology_blocks
from console.reports.markdown import bullets, escaped, fenced, table
from console.reports.results import CheckReport, ClusterResult, fleet_table, fleet_totals
from console.reports.summary import advised_commands, fix_command, heading, not_read, olm_says, totals_line
from console.reports.text_tree import forest_lines
from console.timeline.chronology import Chronology


def render(report: CheckReport) -> str:
    blocks = _cluster(*report.single, "#", report.chronology) if report.single else _fleet(report.clusters)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _fleet(fleet: Sequence[ClusterResult]) -> Iterator[str]:
    yield "# OLM fleet report"
    yield f"**{fleet_totals(fleet)}**"
    yield table(*fleet_table(fleet))
    for cluster in fleet:
        if cluster.snapshot:
            yield from _cluster(cluster.snapshot, cluster.error, "##")


def _cluster(snapshot: Snapshot, error: str, level: str, chronology: Chronology | None = None) -> Iterator[str]:
    yield f"{level} OLM report: {escaped(snapshot.source.name)}"
    yield escaped(heading(snapshot))
    yield f"**{escaped(totals_line(snapshot, error)) if error else totals_line(snapshot)}**"
    for title, roots in (
        ("Root causes", [root for root in snapshot.roots if root.counts]),
        ("Silenced", [root for root in snapshot.roots if root.active and root.silenced]),
        ("Resolved", [root for root in snapshot.roots if not root.active]),
    ):
        if roots:
            yield f"{level}# {title}"
            for root in roots:
                yield from _root(snapshot, root, f"{level}##")
    if snapshot.pending:
        yield f"{level}# Too recent to judge"
        yield bullets(f"{pending.code} on {pending.key}" for pending in snapshot.pending)
    if chronology:
        yield f"{level}# Timeline"
        yield from chronology_blocks(chronology)
    if trees := [line.plain for line in forest_lines(snapshot.forest)]:
        yield f"{level}# Ownership trees"
        yield fenced(trees[1:])
    yield f"{level}# Not read"
    yield (
        bullets((*not_read(snapshot), *snapshot.notices, *filter(None, [error])))
        or "Everything that the checks need was read."
    )


def _root(snapshot: Snapshot, root: Finding, level: str) -> Iterator[str]:
    yield f"{level} {root.severity.symbol} {root.code}: {escaped(str(root.object.key))}"
    yield escaped(root.message)
    facts = (
        root.severity.value.capitalize(),
        f"id {root.id}",
        root.object.uid and f"UID {root.object.uid}",
        f"since {format_time(root.since)}" if root.since else "",
        f"until {format_time(root.resolved)}" if root.resolved else "",
        root.silenced and f"silenced: {root.silenced}",
    )
    yield escaped(" · ".join(filter(None, facts)))
    if root.evidence:
        yield "**Evidence**"
        yield bullets(root.evidence)
    if words := olm_says(root):
        yield "**OLM says**"
        yield fenced([words])
    if consequences := snapshot.consequences(root):
        yield "**Consequences**"
        yield bullets(f"{effect.code} on {effect.object.key}: {effect.message}" for effect in consequences)
    if root.active and (root.advice or root.remedies):
        yield "**What to do**"
        yield escaped(root.advice)
        if root.commands:
            yield fenced(advised_commands(snapshot, root), "sh")
        if root.remedies:
            yield f"To see the plan for the repair ({', or '.join(root.remedies)}) without changing anything, run:"
            yield fenced([fix_command(snapshot, root, dry_run=True)], "sh")
