"""An operator's route as a small graph, with a dot for each version."""

from collections.abc import Iterator

from textual.content import Content

from console.olm.operator import RouteEnd, UpgradeRoute
from widgets.formatting import FAINT, MUTED, WARNING, hanging, text

_ENDS = {RouteEnd.HEAD: "latest", RouteEnd.UNKNOWN: "rest unknown", RouteEnd.HELD: "held back"}


def route_graph(route: UpgradeRoute, installed: str, width: int) -> Iterator[Content]:
    row = text(f"● {installed or 'not installed'}", "bold")
    for piece in _pieces(route):
        if row.cell_length + piece.cell_length > width:
            yield row
            row = text(" ")
        row += piece
    yield row
    for hop in route.hops:
        if names := ", ".join(pick.bundle.name for pick in hop.companions):
            yield from hanging("", text(f"{hop.bundle.title} also installs {names}.", MUTED), width)
    if route.hops and route.reason:
        yield from hanging("", text(route.reason, WARNING), width)
    if route.hops:
        yield text("Press v to preview each hop and check it for problems.", FAINT)


def _pieces(route: UpgradeRoute) -> Iterator[Content]:
    for hop in route.hops:
        others = text(f" +{len(hop.companions)}" if hop.companions else "", MUTED)
        yield text(" ──▶ ", FAINT) + text(f"○ {hop.bundle.title}") + others
    yield text(f" ┤ {_ENDS.get(route.end, route.end.value)}", MUTED if route.end is RouteEnd.HEAD else WARNING)
