"""Tells a slow OLM from a stuck one: a slow one still takes its steps, and each is late."""

from itertools import pairwise

from console.model.csv import Csv
from console.state.indexes import index
from console.state.view import View, memoized

LONGEST_BACKLOG = 900.0  # No backlog excuses anything for longer.
SLOW_STEP = 15.0  # An idle olm-operator takes about a second.
_MEMORY = 180.0
_BUCKET = 30  # Times are rounded, so that few changes disturb the index's readers.


@index(Csv)
def _slow_steps(csv: Csv) -> list[int]:
    """When olm-operator finished a step that waits for nothing but its own queue."""
    if not csv.past:
        return []
    steps = [(before.time, after.time) for before, after in pairwise(csv.past) if before.phase == "InstallReady"]
    if csv.past[0].reason == "RequirementsUnknown":
        steps.append((csv.meta.created, csv.past[0].time))
    return [int(end // _BUCKET) for start, end in steps if start and end and end - start >= SLOW_STEP]


@memoized
def has_backlog(view: View) -> bool:
    newest = max(view.values(_slow_steps), default=None)
    return newest is not None and view.within((newest + 1) * _BUCKET, _MEMORY)


def allowing_for_backlog(view: View, seconds: float) -> float:
    """The grace of a state that only waits for olm-operator."""
    return LONGEST_BACKLOG if has_backlog(view) else seconds
