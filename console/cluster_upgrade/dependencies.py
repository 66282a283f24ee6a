"""Paths for all the operators of a namespace, such that each one's requirements are met on every release."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple

from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.cluster_upgrade.paths import OperatorPath, VersionConstraint
from console.cluster_upgrade.subscriptions import SubscriptionOffers
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.operator import ManagedOperator
from console.olm.requirements import Requirement
from console.olm.v0.candidates import NotKnown
from console.olm.v0.resolver import NamespaceState

_MOST_TRIES = 300

FindPath = Callable[[ManagedOperator, Sequence[VersionConstraint]], OperatorPath | None]


class JointPaths(NamedTuple):
    paths: Mapping[Key, OperatorPath]
    constraints: Mapping[Key, tuple[VersionConstraint, ...]]


def joint_paths(state: NamespaceState, stages: Sequence[ReleaseOffers], find_path: FindPath) -> JointPaths:
    """Start from each operator's own best path. At a conflict, try each way of ending it, and go on with the best.

    If that finds nothing, the operators keep their own paths, and the resolver reports the conflict.
    """
    alone = JointPaths({found.key: path for found in state.operators if (path := find_path(found, ()))}, {})
    order = count()
    queue = [(_cost(alone), next(order), alone)]
    for _ in range(_MOST_TRIES):
        if not queue:
            break
        *_, tried = heapq.heappop(queue)
        if (ways := next(_conflicts(state, stages, tried.paths), None)) is None:
            return tried
        for key, constraint in ways:
            constraints = (*tried.constraints.get(key, ()), constraint)
            if path := find_path(state.operator(key), constraints):
                changed = JointPaths({**tried.paths, key: path}, {**tried.constraints, key: constraints})
                heapq.heappush(queue, (_cost(changed), next(order), changed))
    return alone


def _cost(joint: JointPaths) -> tuple[list[int], int, list[tuple[int, int]]]:
    """Among equal faults, the attempt that has settled the most conflicts is first, so that few are made."""
    faults = [sum(column) for column in zip(*(path.faults for path in joint.paths.values()), strict=True)]
    by_stage = zip(*(path.efforts for path in joint.paths.values()), strict=True)
    efforts = [(sum(one.channel_changes for one in stage), sum(one.hops for one in stage)) for stage in by_stage]
    return faults, -sum(map(len, joint.constraints.values())), efforts


def _conflicts(
    state: NamespaceState, stages: Sequence[ReleaseOffers], paths: Mapping[Key, OperatorPath]
) -> Iterator[list[tuple[Key, VersionConstraint]]]:
    """Yield the two ways to end each conflict: the provider meets the requirement, or the dependent drops it."""
    for stage, offers in enumerate(stages):
        operators = [path.states[stage][-1] for path in paths.values()]
        bundles = [*map(installed_of, operators), *state.unreferenced]
        for dependent in operators:
            bundle = installed_of(dependent)
            for requirement in bundle.requires:
                if any(requirement.met_by(other) is not False for other in bundles):
                    continue
                if provider := _provider(requirement, dependent, operators, state, offers):
                    needs, (meets, drops) = f"{bundle.name} requires {requirement}", _sides(requirement)
                    reason, clash = f"{needs}.", f"{needs}, and {installed_of(provider).name} does not satisfy that."
                    yield [
                        (provider.key, VersionConstraint(stage, meets, reason)),
                        (dependent.key, VersionConstraint(stage, drops, clash)),
                    ]


def _sides(requirement: Requirement) -> tuple[Callable[[Bundle], bool], Callable[[Bundle], bool]]:
    return lambda bundle: bool(requirement.met_by(bundle)), lambda bundle: requirement not in bundle.requires


def _provider(
    requirement: Requirement,
    dependent: ManagedOperator,
    operators: Sequence[ManagedOperator],
    state: NamespaceState,
    offers: ReleaseOffers,
) -> ManagedOperator | None:
    """Return the neighbour that would have to meet it. With none, OLM installs a new dependency."""
    neighbours = [operator for operator in operators if operator.key != dependent.key]
    if named := next((found for found in neighbours if requirement.names(installed_of(found))), None):
        return named
    with suppress(NotKnown):
        bundle = installed_of(dependent)
        if isinstance(offers, SubscriptionOffers) and (offered := offers.provider(requirement, bundle, dependent)):
            return next((found for found in neighbours if found.package == offered.package), None)
    return next((found for found in neighbours if requirement.met_by(installed_of(state.operator(found.key)))), None)
