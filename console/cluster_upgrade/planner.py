"""Plans every operator of one cluster. It reads catalogs, and nothing else."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest

from console.analysis.openshift import Minor
from console.cluster_upgrade.cluster import OpenShiftCluster, ResolvedTogether
from console.cluster_upgrade.extensions import ExtensionOffers
from console.cluster_upgrade.group_planner import GroupPlanner
from console.cluster_upgrade.obstacles import blocking_obstacle
from console.cluster_upgrade.offers import ReleaseOffers
from console.cluster_upgrade.plan import (
    MoveCause,
    ObstacleKind,
    OpenShiftPlan,
    OperatorMove,
    OperatorWarning,
    ReleaseStage,
    UpgradeObstacle,
)
from console.cluster_upgrade.starting_state import starting_state, unknown_obstacle
from console.cluster_upgrade.subscriptions import SubscriptionOffers
from console.model import kinds
from console.model.kinds import Key
from console.olm.catalog import CatalogContent, VisibleCatalog
from console.olm.channels import BrokenChannel
from console.olm.operator import ManagedOperator
from console.olm.v0.candidates import NotKnown
from console.olm.v0.resolver import NamespaceState

_BY_MESSAGE = ("deprecated", "support")  # An operator can have several warnings of these kinds.

# Raises CannotProceed for a catalog that cannot be read.
ContentOnRelease = Callable[[Minor, VisibleCatalog], CatalogContent]


def plan_upgrade(cluster: OpenShiftCluster, content: ContentOnRelease) -> OpenShiftPlan:
    parts = [_plan_or_give_up(cluster, group, content) for group in cluster.groups]
    stages = (_joined(release, [part.stages[n] for part in parts]) for n, release in enumerate(cluster.releases))
    # What is so on one release mostly stays so on the next, and is reported once.
    obstacles, warnings = dict[object, UpgradeObstacle](), dict[object, OperatorWarning]()
    for part in parts:
        for obstacle in part.obstacles:
            obstacles.setdefault((obstacle.key, obstacle.kind), obstacle)
        for warning in part.warnings:
            warnings.setdefault(
                (warning.key, warning.message if warning.kind in _BY_MESSAGE else warning.kind), warning
            )
    return OpenShiftPlan(
        cluster.source,
        cluster.version,
        tuple(operator for part in parts for operator in part.operators),
        tuple(stages),
        tuple(obstacles.values()),
        tuple(warnings.values()),
        frozenset(name for part in parts for name in part.automatic_namespaces),
        cluster.notices,
        cluster.incomplete,
    )


def _joined(release: Minor, parts: Sequence[ReleaseStage]) -> ReleaseStage:
    return ReleaseStage(
        release,
        tuple(operator for part in parts for operator in part.operators),
        tuple(move for part in parts for move in part.moves),
        tuple(move for part in parts for move in part.automatic),
        tuple(operator for part in parts for operator in part.after_one_apply),
        tuple(pick for part in parts for pick in part.kept_entries),
    )


def _plan_or_give_up(cluster: OpenShiftCluster, group: ResolvedTogether, content: ContentOnRelease) -> OpenShiftPlan:
    try:
        return _plan_group(cluster, group, content)
    except (NotKnown, BrokenChannel) as error:  # In a channel or a catalog that its operators do not use now.
        operators = group.state.operators
        stages = tuple(ReleaseStage(release) for release in cluster.releases)
        obstacles = tuple(unknown_obstacle(operator, cluster.releases[0], error) for operator in operators)
        return OpenShiftPlan(cluster.source, cluster.version, operators, stages, obstacles)


def _plan_group(cluster: OpenShiftCluster, group: ResolvedTogether, content: ContentOnRelease) -> OpenShiftPlan:
    offers = _offers(cluster, group, content)
    state, obstacles, warnings = starting_state(group.state, offers)
    unsubscribed = _unsubscribed(group.state)
    for operator in unsubscribed:
        blocked = (found for found in offers if operator.installed and found.blocks(operator.installed))
        obstacles += (blocking_obstacle(operator, found, ()) for found in blocked)
    planner = GroupPlanner(state, offers, cluster.now, automatic=group.automatic)
    stages, automatic = planner.stages, group.automatic
    # Manual approval would only hide a catalog that was not read, or a namespace that does not resolve.
    found_kinds = {obstacle.kind for obstacle in planner.obstacles}
    if automatic and found_kinds and found_kinds.isdisjoint((ObstacleKind.UNKNOWN, ObstacleKind.UNRESOLVABLE)):
        manual = GroupPlanner(
            state, _offers(cluster, group._replace(automatic=False), content), cluster.now, automatic=False
        )
        if _subjects(manual.obstacles) < _subjects(planner.obstacles):
            avoided = next(found for found in planner.obstacles if found.key not in _subjects(manual.obstacles))
            stages, planner, automatic = _with_manual_approval(manual.stages, avoided), manual, False
    return OpenShiftPlan(
        cluster.source,
        cluster.version,
        (*group.state.operators, *unsubscribed),
        tuple(stage._replace(operators=(*stage.operators, *unsubscribed)) for stage in stages),
        (*obstacles, *planner.obstacles),
        (*warnings, *planner.warnings),
        frozenset([state.name] if automatic else []),
    )


def _offers(cluster: OpenShiftCluster, group: ResolvedTogether, content: ContentOnRelease) -> list[ReleaseOffers]:
    def on(release: Minor, following: Minor | None) -> ReleaseOffers:
        if group.is_extension:
            return ExtensionOffers(release, following, group.state.catalogs, partial(content, release))
        return SubscriptionOffers(release, following, group.state, partial(content, release), group.automatic)

    return [on(release, following) for release, following in zip_longest(cluster.releases, cluster.releases[1:])]


def _unsubscribed(state: NamespaceState) -> list[ManagedOperator]:
    return [
        ManagedOperator(Key(kinds.CSV, state.name, bundle.name), bundle.package, installed=bundle)
        for bundle in state.unreferenced
    ]


def _subjects(obstacles: Iterable[UpgradeObstacle]) -> set[Key]:
    return {obstacle.key for obstacle in obstacles}


def _with_manual_approval(stages: Sequence[ReleaseStage], avoided: UpgradeObstacle) -> list[ReleaseStage]:
    """Add the change of approval to the first stage, for a namespace in which OLM would go too far."""
    first, *later = stages
    reason = f"Set its approval to Manual. If it stays Automatic, this happens on {avoided.release}: {avoided.message}"

    def changed() -> Iterator[OperatorMove]:
        for move in first.moves:
            yield move._replace(reason=f"{move.reason} {reason}") if move.after.key == avoided.key else move
        if all(move.after.key != avoided.key for move in first.moves):
            named = [found for found in first.operators if found.key == avoided.key] or first.operators
            yield OperatorMove(named[0], named[0], (), MoveCause.APPROVAL, reason)

    return [first._replace(moves=tuple(changed())), *later]
