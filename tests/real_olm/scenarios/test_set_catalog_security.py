import pytest

from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.not_simulated("has no Pod Security admission")
@fixes("catalog-unreachable", "set-catalog-security")
def test_pod_security_rejects_the_catalog(scenario):
    admin = scenario.admin
    scenario.publish()
    admin.cluster.patch(scenario.catalog, {"spec": {"grpcPodConfig": {"securityContextConfig": "legacy"}}})
    enforced = {"pod-security.kubernetes.io/enforce": "restricted"}
    admin.cluster.patch(Key(kinds.NAMESPACE, "", scenario.namespace), {"metadata": {"labels": enforced}})
    admin.pause(5)
    for pod in admin.cluster.list(kinds.POD, scenario.namespace, names.CATALOG_POD):
        admin.delete(Key(kinds.POD, scenario.namespace, pod["metadata"]["name"]))
    admin.wait_for(scenario.catalog, "status.reason", "RegistryServerError")

    scenario.fix("catalog-unreachable", "set-catalog-security")

    assert admin.read(scenario.catalog, "status.connectionState.lastObservedState") == "READY"
    scenario.assert_working()
