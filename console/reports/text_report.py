"""`check` for people: each root cause with its evidence and fix, and its consequences below it."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from console.graph.snapshot import Snapshot
from console.model.findings import Finding, Severity
from console.model.text import one_line
from console.reports.results import CheckReport, ClusterResult, fleet_table, fleet_totals
from console.reports.summary import advised_commands, fix_command, heading, not_read, olm_says, totals_line

COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
_MOST_CONSEQUENCES = 20


def render(report: CheckReport) -> Iterator[Text]:
    return check_lines(*report.single) if report.single else _fleet_lines(report.clusters)


def _fleet_lines(fleet: Sequence[ClusterResult]) -> Iterator[Text]:
    """Yield each cluster's findings, and then the table, so that it stays on the screen."""
    for cluster in fleet:
        if cluster.snapshot and cluster.snapshot.findings:
            yield from check_lines(cluster.snapshot, cluster.error)
            yield Text()
    headings, *rows = ([one_line(cell) for cell in row] for row in fleet_table(fleet))
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row, style in (([cell.upper() for cell in headings], "bold"), *zip(rows, map(_style, fleet), strict=True)):
        yield Text("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip(), style)
    yield Text()
    yield Text(fleet_totals(fleet), "bold")


def _style(cluster: ClusterResult) -> str:
    if cluster.snapshot is None or cluster.error:
        return "magenta"
    return next((COLOURS[severity] for severity in Severity if cluster.snapshot.total(severity)), "")


def check_lines(snapshot: Snapshot, error: str = "") -> Iterator[Text]:
    yield _line(heading(snapshot), "bold")
    for root in snapshot.roots:
        yield Text()
        yield from _root(snapshot, root)
    if snapshot.pending:
        yield Text()
        yield Text("Too recent to judge", "bold")
        yield from (_line(f"{pending.code} on {pending.key}", indent=2) for pending in snapshot.pending)
    yield from not_read_lines(snapshot)
    yield Text()
    yield _line(totals_line(snapshot, error), "bold")


def not_read_lines(snapshot: Snapshot) -> Iterator[Text]:
    if lines := not_read(snapshot):
        yield Text()
        yield Text("Not read", "bold")
        yield from (_line(line, "dim", 2) for line in lines)


def _root(snapshot: Snapshot, root: Finding) -> Iterator[Text]:
    yield _title(root)
    yield _line(root.message, indent=2)
    if root.silenced:
        return
    yield from (_line(f"· {fact}", "dim", 2) for fact in root.evidence)
    if words := olm_says(root):
        yield _line(f"OLM says: {words}", "dim", 2)
    if root.active and root.advice:
        yield _line(f"→ {root.advice}", "green", 2)
    if root.active:
        yield from (_line(command, "green", 4) for command in advised_commands(snapshot, root))
    if root.active and root.remedies:
        yield _line(f"→ {fix_command(snapshot, root)}   # {', or '.join(root.remedies)}", "green", 2)
    consequences = snapshot.consequences(root)
    yield from (Text("  ↳ ") + _title(effect) for effect in consequences[:_MOST_CONSEQUENCES])
    if len(consequences) > _MOST_CONSEQUENCES:
        yield Text(f"  ↳ and {len(consequences) - _MOST_CONSEQUENCES} more; -o json lists them all")


def _title(finding: Finding) -> Text:
    colour = COLOURS[finding.severity] if finding.counts else "dim"
    state = "resolved" if not finding.active else f"silenced: {finding.silenced}" if finding.silenced else ""
    return Text.assemble(
        (f"{finding.severity.symbol} {finding.severity.value} {finding.code}", f"bold {colour}"),
        "  ",
        one_line(str(finding.object.key)),
        ("  operator down" * (finding.counts and finding.operator_down), "bold red"),
        "  ",
        (one_line(f"[{finding.id}] {state}"), "dim"),
    )


def _line(words: str, style: str = "", indent: int = 0) -> Text:
    return Text(" " * indent + one_line(words), style)
