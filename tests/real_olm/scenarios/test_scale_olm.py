import pytest

from console.demo.registry import OLM_NAMESPACE
from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@fixes("olm-stalled", "scale-olm")
def test_catalog_operator_is_scaled_to_zero(scenario):
    admin, olm = scenario.admin, Key(kinds.DEPLOYMENT, OLM_NAMESPACE, names.CATALOG_OPERATOR)
    admin.prepare(scenario.namespace)
    scenario.publish()
    admin.cluster.patch(olm, {"spec": {"replicas": 0}})
    try:
        admin.wait(lambda: not admin.cluster.list(kinds.POD, OLM_NAMESPACE, f"app={olm.name}"), "OLM to stop")
        subscription = scenario.subscribe()

        scenario.fix("olm-stalled", "scale-olm")

        scenario.assert_working(subscription)
    finally:
        admin.cluster.patch(olm, {"spec": {"replicas": 1}})
