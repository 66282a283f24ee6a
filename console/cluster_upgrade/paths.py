"""The best way for one operator through all the releases that are left, without regard to its neighbours."""

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from console.analysis.openshift import minor_of
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage
from console.olm.followed_channels import channel_listing
from console.olm.operator import ManagedOperator
from console.olm.versions import LOWEST, Precedence, precedence


class Faults(NamedTuple):
    """The number of releases on which each is so, the worst first."""

    blocking: int = 0
    dead_ends: int = 0
    behind_release: int = 0


class Effort(NamedTuple):
    """What an operator does on one release. Less is better, field by field."""

    channel_changes: int = 0
    channel_distance: int = 0
    pinned: bool = False  # It stops short of the version that OLM prefers.
    version: Precedence = LOWEST
    hops: int = 0


class OperatorPath(NamedTuple):
    faults: Faults
    efforts: tuple[Effort, ...]  # The first release counts most, so that nothing moves sooner than it must.
    states: tuple[tuple[ManagedOperator, ...], ...]  # For each release: at its start, and after each step.


class VersionConstraint(NamedTuple):
    """What a neighbour needs of the version that an operator has when it leaves a release."""

    stage: int
    allows: Callable[[Bundle], bool]
    reason: str


def best_path(
    operator: ManagedOperator,
    stages: Sequence[ReleaseOffers],
    constraints: Sequence[VersionConstraint],
    *,
    follows_release: bool,
) -> OperatorPath | None:
    """Return the path with the fewest faults, and then the least effort. None if the constraints leave none."""
    order, closed = count(), set[object]()
    first = OperatorPath(Faults(), (Effort(),), ((operator,),))
    queue: list[tuple[Faults, tuple[Effort, ...], int, OperatorPath, bool]] = [(*first[:2], next(order), first, False)]

    def push(path: OperatorPath, *, steps_due: bool = False) -> None:
        # No step costs less than one hop, so an operator that can stay where it is never has its steps listed.
        efforts = (*path.efforts[:-1], path.efforts[-1]._replace(hops=path.efforts[-1].hops + steps_due))
        heapq.heappush(queue, (path.faults, efforts, next(order), path, steps_due))

    while queue:
        *_, path, steps_due = heapq.heappop(queue)
        if (stage := len(path.states) - 1) == len(stages):
            return OperatorPath(path.faults, path.efforts[:-1], path.states[:-1])
        offers, states = stages[stage], path.states[-1]
        here, applying = states[-1], [found for found in constraints if found.stage == stage]
        if steps_due:
            for after, effort in _steps(offers, here, path.efforts[-1], follows_release):
                push(_stepped(path, after, effort))
            continue
        just_changed = len(states) > 1 and states[-2].channels != here.channels
        place = (stage, here.channels, here.version_range, installed_of(here).name, just_changed)
        if place in closed:
            continue
        closed.add(place)
        forced = offers.next_by_itself(here)
        stuck = bool(forced and offers.too_new(forced.bundle))
        if forced and not stuck:
            effort = _with_hop(path.efforts[-1], forced.bundle, pinned=False)
            push(_stepped(path, here._replace(installed=forced.bundle), effort))
            # Only a neighbour holds it back. At the start, the resolver has already shown that one does.
            if not applying and path is not first:
                continue
        push(path, steps_due=True)
        located = offers.locate(here) if just_changed else None
        in_channel = located is None or channel_listing(here, located[1])
        if in_channel and all(found.allows(installed_of(here)) for found in applying):
            faults = _with_faults(path.faults, offers, here, stuck=stuck, follows_release=follows_release)
            push(OperatorPath(faults, (*path.efforts, Effort()), (*path.states, (here,))))
    return None


def is_behind_release(bundle: Bundle, offers: ReleaseOffers) -> bool:
    return (minor_of(bundle.version) or offers.release) < offers.release


def _with_faults(
    faults: Faults, offers: ReleaseOffers, operator: ManagedOperator, *, stuck: bool, follows_release: bool
) -> Faults:
    bundle = installed_of(operator)
    return Faults(
        faults.blocking + (stuck or offers.blocks(bundle)),
        faults.dead_ends + (offers.dead_end(operator) is not None),
        faults.behind_release + (follows_release and is_behind_release(bundle, offers)),
    )


def _steps(
    offers: ReleaseOffers, operator: ManagedOperator, effort: Effort, follows_release: bool
) -> Iterator[tuple[ManagedOperator, Effort]]:
    """Yield each hop and each change of channel that a person can ask for."""
    for after, pinned in offers.upgrades(operator):
        bundle = installed_of(after)
        too_soon = follows_release and (minor_of(bundle.version) or offers.release) > offers.release
        if not (too_soon or offers.too_new(bundle)):
            yield after, _with_hop(effort, bundle, pinned=pinned)
    if not (operator.channels and (located := offers.locate(operator))):
        return
    package = located[1]
    for name in package.channel_names():
        changed = operator._replace(channels=(name,))
        if name not in operator.channels and (offers.successors(changed) or channel_listing(changed, package)):
            distance = effort.channel_distance + _distance(operator, name, package)
            yield changed, effort._replace(channel_changes=effort.channel_changes + 1, channel_distance=distance)


def _distance(operator: ManagedOperator, channel: str, package: CatalogPackage) -> int:
    """From stable-5.8, the safest choice is stable-5.9, then the default channel, and only then candidate."""
    if _letters(channel) in map(_letters, operator.channels):
        return 0
    return 1 if channel == package.default_channel else 2


def _letters(channel: str) -> str:
    return re.sub(r"v?\d[\d.x]*|[-_.]", "", channel)


def _with_hop(effort: Effort, bundle: Bundle, *, pinned: bool) -> Effort:
    version = max(effort.version, precedence(bundle.version) or LOWEST)
    return effort._replace(pinned=effort.pinned or pinned, version=version, hops=effort.hops + 1)


def _stepped(path: OperatorPath, after: ManagedOperator, effort: Effort) -> OperatorPath:
    return OperatorPath(path.faults, (*path.efforts[:-1], effort), (*path.states[:-1], (*path.states[-1], after)))
