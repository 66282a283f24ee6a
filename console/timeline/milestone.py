"""One entry of a chronology: something that a post-mortem would mention."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct, structs

from console.model.findings import Severity
from console.model.kinds import Key

# Scripts read these in the JSON.
MilestoneType = Literal["run", "edit", "olm", "finding", "resolved", "event", "watch"]

_FEWEST_TO_FOLD = 3
_LONGEST_GAP = 600.0  # After a longer silence, a repeat is news again.


class Milestone(Struct, frozen=True, gc=False):
    time: float
    type: MilestoneType
    key: Key | None
    text: str
    who: str = ""  # A user, a field manager or OLM. Empty if that is not known, or does not apply.
    related: tuple[Key, ...] = ()
    severity: Severity | None = None
    reference: str = ""  # The id of the finding or the run.
    code: str = ""  # Of the finding.
    minor: bool = False  # It is shown only on request.
    routine: bool = False  # It is minor if it happened before the recording or the watch began.
    subject: str = ""  # What a repeat has in common with it, where that is less than the whole text.
    recovery: bool = False  # Of its repeats, the last one matters and not the first.
    times: int = 1
    first: float = 0.0  # With `last`, the span of its repeats.
    last: float = 0.0


def fold_repeats(milestones: Iterable[Milestone]) -> list[Milestone]:
    """Return the milestones in order of time, with each series of repeats reduced to one."""
    series: list[list[Milestone]] = []
    latest: dict[object, list[Milestone]] = {}
    for milestone in sorted(milestones, key=lambda milestone: milestone.time):
        identity = (milestone.type, milestone.key, milestone.who, milestone.subject or milestone.text)
        if identity not in latest or milestone.time - latest[identity][-1].time > _LONGEST_GAP:
            latest[identity] = []
            series.append(latest[identity])
        latest[identity].append(milestone)
    return sorted((kept for repeats in series for kept in _folded(repeats)), key=_order)


def _order(milestone: Milestone) -> tuple[int, bool, float]:
    """Many times are in whole seconds, so within one second a change comes before the findings."""
    return int(milestone.time), milestone.type in ("finding", "resolved"), milestone.time


def _folded(repeats: list[Milestone]) -> list[Milestone]:
    if len(repeats) < _FEWEST_TO_FOLD:
        return repeats
    kept = repeats[-1] if repeats[0].recovery else repeats[0]
    return [structs.replace(kept, times=len(repeats), first=repeats[0].time, last=repeats[-1].time)]
