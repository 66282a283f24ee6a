import pytest

from console.demo.registry import OLM_NAMESPACE
from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@pytest.mark.not_simulated("goes on when its pod hangs")
@fixes("copied-csv-missing", "sync-copies", "olm-stalled")
def test_olm_makes_no_copy(scenario):
    admin, target = scenario.admin, scenario.name("target")
    subscription = scenario.install(targets=[scenario.namespace, target])
    copy = scenario.csv(subscription)._replace(namespace=target)
    admin.wait_for(copy, "status.reason", "Copied")
    olm = Key(kinds.DEPLOYMENT, OLM_NAMESPACE, names.OLM_OPERATOR)
    admin.cluster.patch(olm, {"spec": {"replicas": 0}})
    try:
        admin.wait(lambda: not admin.cluster.list(kinds.POD, OLM_NAMESPACE, f"app={olm.name}"), "OLM to stop")
        admin.delete(copy)

        scenario.fix("copied-csv-missing", "sync-copies")

        made = admin.read(copy, "metadata.uid")
    finally:
        admin.cluster.patch(olm, {"spec": {"replicas": 1}})
    scenario.assert_working(subscription)
    admin.pause(15)
    assert (admin.read(copy, "metadata.uid"), admin.read(copy, "status.reason")) == (made, "Copied")
