"""What a mirror needs for a plan, and what it lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from console.analysis.openshift import Minor
from console.cluster_upgrade.catalogs import ReleaseCatalogs
from console.cluster_upgrade.cluster import OpenShiftCluster
from console.cluster_upgrade.plan import ObstacleKind, OpenShiftPlan, UpgradeObstacle
from console.cluster_upgrade.planner import plan_upgrade
from console.mirror.image_set import ImageSet, NeededEntry, needed_entry, smallest_image_set
from console.mirror.images import ImageFault, image_problems, not_checked_notices
from console.model.images import MirroredImages
from console.model.kinds import Key
from console.olm.operator import ManagedOperator


class ClusterNeeds(NamedTuple):
    cluster: OpenShiftCluster
    plan: OpenShiftPlan
    entries: Sequence[NeededEntry]
    images: Mapping[tuple[Minor, Key], set[str]]  # From which each catalog's packages are mirrored.


def cluster_needs(cluster: OpenShiftCluster, plan: OpenShiftPlan, catalogs: ReleaseCatalogs) -> ClusterNeeds:
    entries, images, visible = [], dict[tuple[Minor, Key], set[str]](), cluster.catalogs
    for stage in plan.stages:
        for pick in (*stage.picks, *stage.kept_entries):
            image = catalogs.image(stage.release, pick.catalog, pick.bundle.package)
            entries.append(needed_entry(pick, catalogs.content(stage.release, visible[pick.catalog]), image))
            images.setdefault((stage.release, pick.catalog), set()).add(image)
    return ClusterNeeds(cluster, plan, entries, images)


def image_set_for(fleet: Sequence[ClusterNeeds]) -> ImageSet:
    """Raises CannotProceed unless the filtered catalogs are valid, and give each cluster the same plan."""
    entries = (entry for needs in fleet for entry in needs.entries)
    return smallest_image_set(
        entries, lambda image_set: set().union(*(_changed_routes(one, image_set) for one in fleet))
    )


def _changed_routes(needs: ClusterNeeds, image_set: ImageSet) -> set[str]:
    """Return the packages that would take other hops on the mirror, or be blocked there."""
    mirrors = {place: image_set.content(images) for place, images in needs.images.items()}
    empty = image_set.content(())
    again = plan_upgrade(
        with_planned_approval(needs.cluster, needs.plan),
        lambda release, catalog: mirrors.get((release, catalog.key), empty),
    )
    packages = {operator.key: operator.package for plan in (needs.plan, again) for operator in _operators(plan)}
    stopped = {obstacle.key for obstacle in again.obstacles}
    differing = {step[0] for step in set(_steps(needs.plan)) ^ set(_steps(again))} | stopped
    return {packages[key] for key in differing - needs.plan.blocked}


def with_planned_approval(cluster: OpenShiftCluster, plan: OpenShiftPlan) -> OpenShiftCluster:
    """Return the cluster with the namespaces Manual that the plan makes so."""
    groups = (group._replace(automatic=group.state.name in plan.automatic_namespaces) for group in cluster.groups)
    return cluster._replace(groups=tuple(groups))


def _operators(plan: OpenShiftPlan) -> tuple[ManagedOperator, ...]:
    return (*plan.operators, *plan.stages[-1].operators)


def _steps(plan: OpenShiftPlan) -> Iterator[tuple[Key, Minor, object]]:
    for stage in plan.stages:
        yield from ((pick.operator, stage.release, pick.bundle.name) for pick in stage.picks)
        yield from ((operator.key, stage.release, operator.channels) for operator in stage.operators)


def with_image_problems(plan: OpenShiftPlan, images: MirroredImages) -> OpenShiftPlan:
    picks = [(stage.release, pick) for stage in plan.stages for pick in stage.picks]
    problems = list(image_problems((pick.bundle for _, pick in picks), images))
    obstacles = (
        UpgradeObstacle(pick.operator, release, ObstacleKind(problem.fault.value), problem.message)
        for release, pick in picks
        for problem in problems
        if problem.csv == pick.bundle.name and problem.fault is not ImageFault.NOT_CHECKED
    )
    return plan._replace(
        obstacles=(*plan.obstacles, *obstacles), notices=(*plan.notices, *not_checked_notices(problems))
    )
