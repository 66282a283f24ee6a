import os
from random import Random
from types import SimpleNamespace

import pytest

from console.analysis.openshift import blocks_upgrade
from console.cluster_upgrade.mirroring import cluster_needs, image_set_for, with_planned_approval
from console.cluster_upgrade.planner import plan_upgrade
from console.mirror.filtering import filtered
from console.olm.catalog import CatalogContent
from console.olm.validity import faults_of
from tests.cluster_upgrade.random_fleets import RELEASES, random_catalogs, random_cluster

SEEDS = range(int(os.environ.get("OLMCONSOLE_TEST_MIRROR_SEEDS", "20")))


def plan_on(catalogs, cluster):
    return plan_upgrade(cluster, lambda release, _: catalogs[release])


def outcome(plan):
    hops = [sorted(pick.bundle.name for pick in stage.picks) for stage in plan.stages]
    return hops, [(found.key, found.kind) for found in plan.obstacles]


def random_fleet(seed):
    """Return catalogs, and up to three clusters with their plans, none of which has an obstacle."""
    random = Random(seed)
    while True:
        catalogs = random_catalogs(random)
        clusters = [random_cluster(random, catalogs) for _ in range(random.randint(1, 3))]
        planned = [(cluster, plan_on(catalogs, cluster)) for cluster in clusters]
        if fleet := [(with_planned_approval(cluster, plan), plan) for cluster, plan in planned if not plan.obstacles]:
            return catalogs, fleet


def filters_for(catalogs, fleet):
    source = SimpleNamespace(content=lambda release, _: catalogs[release], image=lambda release, *_: str(release))
    return image_set_for([cluster_needs(cluster, plan, source) for cluster, plan in fleet]).filters


def mirror_of(catalogs, filters, without=None):
    return {
        release: CatalogContent(
            "mirror",
            {
                name: filtered(catalogs[release].packages[name], wanted)
                for name, wanted in filters[str(release)].items()
                if (release, name) != without
            },
        )
        for release in RELEASES
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mirror_is_valid_gives_the_same_plan_and_needs_each_of_its_packages(seed):
    catalogs, fleet = random_fleet(seed)
    filters = filters_for(catalogs, fleet)
    mirror, expected = mirror_of(catalogs, filters), [outcome(plan) for _, plan in fleet]
    assert not [fault for one in mirror.values() for package in one.packages.values() for fault in faults_of(package)]
    assert [outcome(plan_on(mirror, cluster)) for cluster, _ in fleet] == expected
    for left_out in ((release, name) for release in RELEASES for name in filters[str(release)]):
        smaller = mirror_of(catalogs, filters, without=left_out)
        assert [outcome(plan_on(smaller, cluster)) for cluster, _ in fleet] != expected, left_out


@pytest.mark.parametrize("seed", SEEDS)
def test_a_plan_follows_edges_and_leaves_each_release_with_every_limit_and_requirement_met(seed):
    catalogs, fleet = random_fleet(seed)
    for _, plan in fleet:
        for stage, following in zip(plan.stages, (*RELEASES[1:], None), strict=True):
            bundles = [operator.installed for operator in stage.operators]
            assert not (following and any(blocks_upgrade(one.max_openshift_versions, following) for one in bundles))
            assert all(any(map(needed.met_by, bundles)) for bundle in bundles for needed in bundle.requires)
            for bundle, _, channel, _, old, _ in (pick for pick in stage.picks if pick.replaces):
                edges = catalogs[stage.release].packages[bundle.package].chain(channel)
                assert bundle.name in [entry.name for entry in edges.successors(old.name, old.version)]
                assert not (bundle.min_kube_version and stage.release == RELEASES[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_planning_again_after_each_stage_gives_the_rest_of_the_same_plan(seed):
    catalogs, fleet = random_fleet(seed)
    for cluster, plan in fleet:
        (group,) = cluster.groups
        for number, stage in enumerate(plan.stages[:-1], 1):
            later = group._replace(state=group.state._replace(operators=stage.operators))
            again = plan_on(catalogs, cluster._replace(releases=RELEASES[number:], groups=(later,)))
            assert [found.operators for found in again.stages] == [found.operators for found in plan.stages[number:]]
