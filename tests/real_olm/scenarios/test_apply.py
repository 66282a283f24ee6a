import pytest

from console.model import kinds
from tests.desired.manifests import wanted
from tests.desired.test_apply import apply, assert_done


def manifest(scenario, package, version):
    source = {"source": scenario.catalog.name, "sourceNamespace": scenario.namespace}
    return wanted(scenario.name(package), version, scenario.namespace, **source)


def csvs(scenario):
    found = scenario.admin.cluster.list(kinds.CSV, scenario.namespace)
    return {csv["metadata"]["name"].removeprefix(f"{scenario.prefix}-") for csv in found if scenario.prefix in str(csv)}


def test_it_lands_on_a_version_that_a_skip_range_passes(scenario):
    older = (scenario.bundle(package, version) for package in ("app", "second") for version in ("1.0.0", "1.1.0"))
    scenario.publish(*older, scenario.bundle("app", "1.2.0", skip_range="<1.2.0"))
    scenario.serve_catalog(scenario.catalog)
    assert_done(apply(scenario, manifest(scenario, "app", "1.0.0"), manifest(scenario, "second", "1.0.0")))

    assert_done(apply(scenario, manifest(scenario, "app", "1.1.0"), manifest(scenario, "second", "1.0.0")))

    scenario.admin.wait(lambda: csvs(scenario) == {"app.v1.1.0", "second.v1.0.0"}, "the old CSV to go")
    assert len(scenario.admin.cluster.list(kinds.SUBSCRIPTION, scenario.namespace)) == 2


@pytest.mark.not_simulated("dependencies")
def test_a_new_dependency_comes_with_its_hop(scenario):
    required = [{"name": f"widgets.{scenario.name('base')}.example", "kind": "Widget", "version": "v1"}]
    needs_base = {"spec": {"customresourcedefinitions": {"required": required}}}
    later = (scenario.bundle("app", version, csv_patch=needs_base) for version in ("1.1.0", "1.2.0"))
    scenario.publish(scenario.bundle("app"), *later, scenario.bundle("base"))
    scenario.serve_catalog(scenario.catalog)
    assert_done(apply(scenario, manifest(scenario, "app", "1.0.0")))

    assert_done(apply(scenario, manifest(scenario, "app", "1.1.0")))

    scenario.admin.wait(lambda: csvs(scenario) == {"app.v1.1.0", "base.v1.0.0"}, "the old CSV to go")
