"""An operator's route as a small graph: a dot for each version, and each hop's verdict on its arrow."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from console.olm.operator import RouteEnd, UpgradeRoute
from console.preview.result import Preview
from console.reports.preview_text import hop_symbol
from widgets.formatting import ERROR, FAINT, GOOD, MUTED, WARNING, hanging, text

_STYLES = {"✔": GOOD, "▲": WARNING, "✖": ERROR, "?": MUTED}
_ENDS = {RouteEnd.HEAD: "latest", RouteEnd.UNKNOWN: "rest unknown", RouteEnd.HELD: "held back"}


class _GraphNode(NamedTuple):
    version: str
    verdict: str = "?"  # Of the hop that leads to it.
    beside: tuple[str, ...] = ()  # What that hop installs too.


def route_graph(route: UpgradeRoute, installed: str, width: int) -> Iterator[Content]:
    """Draw a route that has not been previewed, so no hop has a verdict yet."""
    nodes = [
        _GraphNode(hop.bundle.title, beside=tuple(pick.bundle.name for pick in hop.companions)) for hop in route.hops
    ]
    yield from _drawn(installed or "not installed", nodes, _ENDS.get(route.end, route.end.value), width)
    if route.hops:
        yield text(" Press v to preview each hop and check it for problems.", FAINT)
    if route.reason and route.hops:
        yield from hanging(" ", text(route.reason, WARNING), width)


def previewed_graph(preview: Preview, width: int) -> Iterator[Content]:
    nodes = [
        _GraphNode(own.new_version or own.new_csv, hop_symbol(hop), tuple(other.new_csv for other in others))
        for hop in preview.hops
        for own, *others in [hop.operators]
    ]
    start = preview.operators[0].old_version or preview.operators[0].old_csv or "not installed"
    return _drawn(start, nodes, "rest unknown" if preview.rest_unknown else "", width)


def _drawn(start: str, nodes: Sequence[_GraphNode], end: str, width: int) -> Iterator[Content]:
    pieces = [text(f" ● {start}", "bold")]
    for node in nodes:
        arrow = text(" ─", FAINT) + text(node.verdict, f"{_STYLES[node.verdict]} bold") + text("─▶ ", FAINT)
        pieces.append(arrow + text(f"○ {node.version}") + text(f" +{len(node.beside)}" if node.beside else "", WARNING))
    pieces.append(text(f" ┤ {end}" if end else "", MUTED if end == "latest" else WARNING))
    row = pieces[0]
    for piece in pieces[1:]:
        if row.cell_length + piece.cell_length > width:
            yield row
            row = text("  ")
        row += piece
    yield row
    for node in nodes:
        if node.beside:
            yield from hanging(" ", text(f"{node.version} also installs {', '.join(node.beside)}.", MUTED), width)
