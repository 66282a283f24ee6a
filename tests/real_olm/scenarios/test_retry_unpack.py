from console.model import kinds
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@fixes("bundle-unpack-failed", "retry-unpack")
def test_bundle_could_not_be_pulled(scenario):
    admin, neighbour = scenario.admin, scenario.install("second")
    timeout = {"operatorframework.io/bundle-unpack-timeout": "10s"}
    group = Key(kinds.OPERATOR_GROUP, scenario.namespace, scenario.namespace)
    admin.cluster.patch(group, {"metadata": {"annotations": timeout}})
    admin.registry.withheld.add(scenario.bundle().bundle_image)
    admin.wait_for_condition(subscription := scenario.subscribe(), "BundleUnpackFailed")
    admin.registry.withheld.clear()

    scenario.fix("bundle-unpack-failed", "retry-unpack")

    scenario.assert_working(subscription, neighbour)
