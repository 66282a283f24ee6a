import pytest

from console.demo.documents import manifest
from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes

pytestmark = pytest.mark.not_simulated("resolves a namespace whatever its annotations")


@fixes("namespace-frozen", "clear-annotation")
def test_generated_by_names_a_plan_that_is_gone(scenario):
    admin, neighbour = scenario.admin, scenario.install("second")
    spec = admin.fields(neighbour).at("spec").raw | {"name": scenario.name("app")}
    annotations = {names.GENERATED_BY: "install-gone"}
    subscription = admin.ensure(manifest(*neighbour._replace(name=spec["name"]), annotations=annotations, spec=spec))
    admin.wait_for(subscription, "status.lastUpdated")
    admin.pause(10)
    assert not admin.read(subscription, "status.currentCSV")

    scenario.fix("namespace-frozen", "clear-annotation")

    scenario.assert_working(subscription, neighbour)


@fixes("namespace-frozen", "clear-annotation")
def test_unpack_timeout_has_no_unit(scenario):
    admin = scenario.admin
    admin.prepare(scenario.namespace)
    timeout = {"operatorframework.io/bundle-unpack-timeout": "30"}
    group = Key(kinds.OPERATOR_GROUP, scenario.namespace, scenario.namespace)
    admin.cluster.patch(group, {"metadata": {"annotations": timeout}})
    admin.wait_for(subscription := scenario.subscribe(), "status.lastUpdated")
    admin.pause(10)
    assert not admin.read(subscription, "status.currentCSV")

    scenario.fix("namespace-frozen", "clear-annotation")

    scenario.assert_working(subscription)
