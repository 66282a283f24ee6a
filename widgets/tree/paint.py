"""One row of the tree: mark, branch and name, then status and edge in columns."""

from collections import Counter

from textual.content import Content

from console.graph.nodes import Copies, Node, worst_of
from console.model import kinds
from console.model.findings import Finding, Severity
from console.model.kinds import short_kind
from console.model.text import count
from widgets.formatting import (
    ACCENT,
    BLANK,
    DOWN,
    ERROR,
    FAINT,
    GOOD,
    INFO,
    MUTED,
    WARNING,
    finding_style,
    fit,
    severity_style,
    shortened,
    text,
)
from widgets.tree import edges
from widgets.tree.rows import NamespaceGroup, TreeRow, findings_on
from widgets.value_history import sparkline

_NOUNS = {kinds.CATALOG_SOURCE: "catalog", kinds.OPERATOR_GROUP: "OperatorGroup", kinds.OPERATOR: "leftover Operator"}
_STATUS_WIDTH = 16
_MAX_WIDTH = 120  # A wider row is hard to follow across to its columns.
_HEALTHY = {"AtLatestKnown", "Succeeded", "Complete", "Running", "READY", "Installed", "Serving", "Available"}
_FAILING = ("Failed", "BackOff", "Err", "FAILURE", "OOM")
_NEUTRAL = (
    "pruned",
    "needs approval",
    "being installed",
    "planned",
    "not read",
    "no status",
    "Copied",
    "namespace",
    "target",
    "0/0",
)


def paint_row(row: TreeRow, width: int) -> Content:
    item, width = row.item, min(width, _MAX_WIDTH)
    handle = {True: "▾ ", False: "▸ ", None: "─ " if row.guides else "  "}[row.open]
    branch = text(row.guides, FAINT) + text(handle, FAINT if row.open is None else MUTED)
    if isinstance(item, NamespaceGroup):
        return _mark((), None if row.open else item.worst) + branch + _namespace(item, width - 4)
    with_edge = width >= 64
    room = width - 2 - branch.cell_length - _STATUS_WIDTH - 1 - (edges.WIDTH + 1) * with_edge
    if isinstance(item, Copies):
        flagged = findings_on(item)
        mark, name = _mark(flagged, None), text(count(len(item.records), "copy", "copies"), MUTED)
        status = _flagged(item, flagged)
        edge = text("· name", MUTED) + text(" copy", FAINT)
    else:
        mark, name = _mark(item.findings, None if row.open else item.worst), _name(item, room, folded=row.open is False)
        status = _status(item)
        edge = edges.edge(item.link, is_fault=bool(item.findings)) if item.link else BLANK
    return Content.assemble(
        mark, branch, fit(name, room), " ", fit(status, _STATUS_WIDTH), " ", edge if with_edge else BLANK
    )


def _mark(findings: tuple[Finding, ...], worst_hidden: Severity | None) -> Content:
    worst = worst_of(findings, worst_hidden)
    return text(f"{worst.symbol} ", severity_style(worst)) if worst else text("○ " if findings else "  ", MUTED)


def _namespace(group: NamespaceGroup, width: int) -> Content:
    nodes = [node for root in group.roots for node in root.walk()]
    findings = {finding.id: finding for node in nodes for finding in node.findings if finding.counts}
    totals = Counter(finding.severity for finding in findings.values())
    name = text(group.name or "Cluster-scoped", f"{ACCENT} bold")
    tally = [text(f"  {level.symbol} {totals[level]}", severity_style(level)) for level in Severity if totals[level]]
    if any(root.down for root in group.roots):
        tally.append(text("  ") + DOWN)
    if not group.has_operators:
        held = Counter(_NOUNS[root.key.kind] for root in group.roots)
        tally.append(text("  " + ", ".join(count(number, noun) for noun, number in held.items()), FAINT))
    return fit(Content.assemble(name, *tally), width)


def _name(node: Node, room: int, *, folded: bool) -> Content:
    lead = min(node.findings, key=lambda finding: (not finding.counts, finding.caused_by is not None), default=None)
    is_copy = node.link is not None and node.link.via == "copy"
    kind = "in" if is_copy else short_kind(node.key.kind)
    style = f"{finding_style(lead)} bold" if lead else "" if node.present else MUTED
    name = shortened(node.key.namespace if is_copy else node.key.name, room - len(kind) - 1)
    label = text(f"{kind} ", FAINT if is_copy else INFO) + text(name, style)
    if folded and node.release:
        # The version alone, where the channel does not fit.
        fitting = (
            words for words in (node.release, node.release.split()[0]) if label.cell_length + len(words) + 2 <= room
        )
        label += text(f"  {words}" if (words := next(fitting, "")) else "", MUTED)
    if lead and label.cell_length + len(lead.code) + 2 <= room:
        label += text("  ") + text(lead.code, f"{finding_style(lead)} italic")
    return label


def _status(node: Node) -> Content:
    """Return the status column. A finding's badge replaces a status that would flicker."""
    for finding in node.findings:
        if finding.strips:
            return sparkline(finding.strips, 6) + text(f" {finding.badge}", finding_style(finding))
        if finding.badge and not node.copies:
            return text(finding.badge, f"{finding_style(finding)} bold")
    return text(node.status, status_style(node.status))


def status_style(status: str) -> str:
    ready, slash, desired = status.partition("/")
    if not status or any(word in status for word in _NEUTRAL):
        return MUTED
    if status in _HEALTHY or (slash and ready == desired):
        return GOOD
    return ERROR if any(word in status for word in _FAILING) else WARNING


def _flagged(copies: Copies, findings: tuple[Finding, ...]) -> Content:
    if not findings:
        return BLANK
    words = findings[0].badge if len(findings) == 1 else ""
    return text(words or f"{len(copies.flagged):,} affected", f"{finding_style(findings[0])} bold")
