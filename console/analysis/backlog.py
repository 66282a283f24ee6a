"""Tells a slow OLM from a stuck one: a slow one still takes its steps, and each is late."""

from itertools import pairwise
from typing import Any

from console.model.csv import Csv
from console.model.subscription import InstallPlan, Subscription
from console.state.indexes import Index, index
from console.state.view import View, memoized

LONGEST_BACKLOG = 900.0  # No backlog excuses anything for longer.
SLOW_STEP = 15.0  # An idle olm-operator takes about a second.
_LONGEST_PAUSE = 180.0
_BUCKET = 30  # Times are rounded, so that few changes disturb the index's readers.


def _buckets(*times: float | None) -> list[int]:
    return [int(time // _BUCKET) for time in times if time]


@index(Csv)
def _slow_steps(csv: Csv) -> list[int]:
    """When olm-operator finished a step that waits for nothing but its own queue."""
    if not csv.past:
        return []
    steps = [(before.time, after.time) for before, after in pairwise(csv.past) if before.phase == "InstallReady"]
    if csv.past[0].reason == "RequirementsUnknown":
        steps.append((csv.meta.created, csv.past[0].time))
    return _buckets(*(end for start, end in steps if start and end and end - start >= SLOW_STEP))


@index(Csv)
def _phase_changes(csv: Csv) -> list[int]:
    return _buckets(csv.phase_since)


@index(InstallPlan)
def _plan_creations(plan: InstallPlan) -> list[int]:
    return _buckets(plan.meta.created)


@index(Subscription)
def _without_status(subscription: Subscription) -> list[int]:
    return [] if subscription.has_status or subscription.deleting else _buckets(subscription.meta.created)


def _newest(view: View, times: Index[Any, int]) -> float | None:
    newest = max(view.values(times), default=None)
    return None if newest is None else (newest + 1) * _BUCKET


@memoized
def has_backlog(view: View) -> bool:
    """Whether olm-operator was late with a step, and is still at work.

    A step is known to be slow only once it ends. The longer the queue, the longer that takes, so until then any
    other change of phase shows that olm-operator has not stopped.
    """
    slow = _newest(view, _slow_steps)
    if view.within(slow, _LONGEST_PAUSE):
        return True
    return (
        view.within(slow, LONGEST_BACKLOG)
        and _is_awaited(view)
        and view.within(_newest(view, _phase_changes), _LONGEST_PAUSE)
    )


@index(Csv)
def _queued(csv: Csv) -> list[bool]:
    return [True] if csv.phase in ("", "InstallReady", "Deleting") or csv.reason == "RequirementsUnknown" else []


def _is_awaited(view: View) -> bool:
    return bool(view.values(_queued))


@memoized
def catalog_operator_has_backlog(view: View) -> bool:
    """Whether a Subscription waits for its first status while catalog-operator goes on creating InstallPlans."""
    if (oldest := min(view.values(_without_status), default=None)) is None:
        return False
    created, planned = (oldest + 1) * _BUCKET, _newest(view, _plan_creations)
    waited = not view.within(created, 2 * _BUCKET) and view.within(created, LONGEST_BACKLOG)
    return waited and planned is not None and planned > created and view.within(planned, _LONGEST_PAUSE)


def allowing_for_backlog(view: View, seconds: float) -> float:
    """Returns the grace of a state that only waits for olm-operator."""
    return LONGEST_BACKLOG if has_backlog(view) else seconds
