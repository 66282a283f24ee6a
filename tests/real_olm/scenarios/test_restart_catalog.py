from console.model import names
from tests.real_olm.recording import fixes


@fixes("catalog-unreachable", "restart-catalog")
def test_catalog_pod_crashes(scenario):
    admin, subscription = scenario.admin, scenario.install()
    admin.break_pod(admin.pod(scenario.namespace, names.CATALOG_POD))
    admin.wait_for(scenario.catalog, "status.connectionState.lastObservedState", "TRANSIENT_FAILURE")

    scenario.fix("catalog-unreachable", "restart-catalog")

    admin.upgrade(subscription)
    scenario.assert_working(subscription)
