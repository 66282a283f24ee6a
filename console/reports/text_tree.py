"""`tree` for people."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from console.graph.links import Link, Match
from console.graph.nodes import Copies, Forest, Node
from console.graph.snapshot import Snapshot
from console.model.kinds import short_kind
from console.model.text import count, listing, one_line
from console.reports.summary import heading
from console.reports.text_report import COLOURS, not_read_lines

_LINK_STYLES = {Match.UID: "green", Match.STALE: "bold red", Match.MISSING: "yellow"}


def tree_lines(snapshot: Snapshot) -> Iterator[Text]:
    yield Text(one_line(heading(snapshot)), "bold")
    yield from forest_lines(snapshot.forest)
    yield from not_read_lines(snapshot)


def forest_lines(forest: Forest) -> Iterator[Text]:
    places: dict[str, list[Node]] = {}
    for root in (*forest.roots, *forest.groups, *forest.catalogs):
        places.setdefault(root.key.namespace, []).append(root)
    for namespace, roots in places.items():
        yield Text()
        yield Text(one_line(namespace) or "(no namespace)", "bold")
        yield from branch_lines(roots)


def branch_lines(nodes: Sequence[Node | Copies], prefix: str = "") -> Iterator[Text]:
    for place, node in enumerate(nodes, 1):
        fork, stem = ("└─ ", "   ") if place == len(nodes) else ("├─ ", "│  ")
        yield Text.assemble((prefix + fork, "dim"), _copies(node) if isinstance(node, Copies) else _label(node))
        if isinstance(node, Node):
            yield from branch_lines([*node.children, *filter(None, [node.copies])], prefix + stem)


def _label(node: Node) -> Text:
    parts = [
        Text.assemble((short_kind(node.key.kind), "cyan"), " ", one_line(node.key.name)),
        Text(one_line(node.release), "dim"),
        Text(one_line(node.status)),
    ]
    if node.link:
        parts.append(Text(one_line(_link(node.link)), _LINK_STYLES.get(node.link.match, "dim")))
    parts += (Text(f"{found.severity.symbol} {found.code}", COLOURS[found.severity]) for found in node.findings)
    return Text("  ").join(part for part in parts if part)


def _link(link: Link) -> str:
    outcome = {
        Match.UID: f"✔ uid {link.live_uid[:8]}",
        Match.NAME: "by name",
        Match.STALE: f"✖ stale uid {link.recorded_uid} ≠ {link.live_uid}",
        Match.MISSING: f"no {short_kind(link.target.kind)} {link.target.name}",
        Match.UNKNOWN: "unchecked",
    }[link.match]
    return f"({link.via}, {outcome})"


def _copies(copies: Copies) -> Text:
    label = Text(count(len(copies.records), "copy", "copies"))
    if copies.flagged:
        codes = sorted({finding.code for findings in copies.flagged.values() for finding in findings})
        label.append("  " + one_line(f"✖ {listing(codes)} in {listing(sorted(copies.flagged), 3)}"), "red")
    return label
