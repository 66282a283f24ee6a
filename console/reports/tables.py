"""Tables as lines of text."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from console.model.text import one_line

_GAP = "  "
_NARROWEST = 10


def table_lines(headings: Sequence[str], styled_rows: Iterable[tuple[Sequence[str], str]]) -> Iterator[Text]:
    rows = [([one_line(cell or "–") for cell in row], style) for row, style in ((headings, "bold"), *styled_rows)]
    widths = [max(map(len, column)) for column in zip(*(row for row, _ in rows), strict=True)]
    for row, style in rows:
        yield Text(_GAP.join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip(), style)


def folded_rows(rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    """Narrow the widest columns until the table fits. A cell that is too long continues in the next row."""
    cells = [[one_line(cell or "–") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width and max(widths) > _NARROWEST:
        # The names of the operators are in the first column, and are what a reader looks for.
        widest = max(
            range(len(widths)), key=lambda index: (widths[index] > _NARROWEST, widths[index] / (1 if index else 2.5))
        )
        widths[widest] -= 1
    parts = ([textwrap.wrap(cell, most) for cell, most in zip(row, widths, strict=True)] for row in cells)
    lines = (line for row in parts for line in zip_longest(*row, fillvalue=" "))
    # A line's leading spaces would be lost in print, so its first cell is never blank.
    return [[first.strip() or "⋮", *rest] for first, *rest in lines]
