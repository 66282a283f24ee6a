import pytest

from console.demo.registry import OLM_NAMESPACE
from console.model import kinds
from console.model.kinds import Key
from tests.real_olm.programs import PACKAGE_SERVER, PACKAGES_API
from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@pytest.mark.not_simulated("has no APIServices")
@fixes("apiservice-unavailable", "restart-apiservice", "deployment-not-ready")
def test_packageserver_crashes(scenario):
    admin = scenario.admin
    admin.break_pod(admin.pod(OLM_NAMESPACE, f"app={PACKAGE_SERVER}"))
    admin.wait_for_condition(Key(kinds.API_SERVICE, "", PACKAGES_API), "Available", "False")

    scenario.fix("apiservice-unavailable", "restart-apiservice")

    assert admin.cluster.list(kinds.PACKAGE_MANIFEST, scenario.namespace) == []
    scenario.assert_working()
