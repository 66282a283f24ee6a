"""Draws the history of a flapping value: a tall bar where it is correct, and a short one where it is wrong."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from console.model.clock import format_time
from console.model.findings import Strip
from widgets.formatting import ERROR, FAINT, GOOD, MUTED, WARNING, fit, hanging, justify, shortened, text

_RIGHT = ("▆", GOOD)
_ABSENT = ("·", WARNING)
_WRONG = (("▂", ERROR), ("▄", WARNING), ("▁", ERROR), ("▃", WARNING))
_LONGEST = 72

Marks = dict[str, tuple[str, str]]


def _marks(strips: Sequence[Strip]) -> Marks:
    right = strips[0].right
    seen = {value for strip in strips for value in strip.values}
    wrong = {value: _WRONG[place % len(_WRONG)] for place, value in enumerate(sorted(seen - {right, ""}))}
    return {right: _RIGHT} | wrong | ({"": _ABSENT} if "" in seen else {})


def _drawn(values: Sequence[str], marks: Marks, cells: int) -> Content:
    return Content.assemble(*((marks[value][0] * cells, marks[value][1]) for value in values))


def sparkline(strips: Sequence[Strip], width: int) -> Content:
    return _drawn(strips[0].values[-width:], _marks(strips), 1)


def strip_lines(strips: Sequence[Strip], width: int) -> Iterator[Content]:
    marks = _marks(strips)
    label = min(max(len(strip.container) for strip in strips), width // 3) + 2
    room = max(2, min(width - label - 10, _LONGEST))
    longest = max(strips, key=lambda strip: len(strip.values))
    cells = max(2, min(4, room // len(longest.values)))
    shown = min(room // cells, len(longest.values))
    for strip in strips:
        now = text(" ✔ correct", GOOD) if strip.values[-1] == strip.right else text(" ✖ wrong", ERROR)
        name = fit(text(shortened(strip.container, label - 2), MUTED), label)
        yield name + _drawn(strip.values[-shown:], marks, cells).right(shown * cells) + now
    entries = (
        text(*mark) + text(f" {value or 'not set'}") + text(" (correct)" if mark is _RIGHT else "", GOOD)
        for value, mark in marks.items()
    )
    ends = [format_time(longest.times[at])[11:] for at in (-shown, -1)] if longest.times else ["older", "newer"]
    axis = justify(text(ends[0], FAINT), text(ends[1], FAINT), max(shown * cells, len(" ".join(ends))))
    yield Content(" " * label) + axis
    legend = list(entries)
    together = Content("   ").join(legend)
    for line in [together] if together.cell_length <= width else legend:
        yield from hanging("", line, width)
