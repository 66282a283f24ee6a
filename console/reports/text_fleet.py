"""`check` on several clusters, for people."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from console.model.findings import Severity
from console.model.text import one_line
from console.reports.results import ClusterResult, fleet_table, fleet_totals
from console.reports.text_report import COLOURS, check_lines


def fleet_lines(fleet: Sequence[ClusterResult]) -> Iterator[Text]:
    """The table comes last, where it is still on the screen."""
    for cluster in fleet:
        if cluster.snapshot and cluster.snapshot.findings:
            yield from check_lines(cluster.snapshot)
            yield Text()
    headings, *rows = ([one_line(cell) for cell in row] for row in fleet_table(fleet))
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row, style in (([cell.upper() for cell in headings], "bold"), *zip(rows, map(_style, fleet), strict=True)):
        yield Text("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip(), style)
    yield Text()
    yield Text(fleet_totals(fleet), "bold")


def _style(checked: ClusterResult) -> str:
    if checked.snapshot is None:
        return "magenta"
    return next((COLOURS[severity] for severity in Severity if checked.snapshot.total(severity)), "")
