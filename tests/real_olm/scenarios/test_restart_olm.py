import pytest

from console.demo.registry import OLM_NAMESPACE
from console.model import names
from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@fixes("olm-stalled", "restart-olm")
def test_catalog_operator_crashes(scenario):
    admin = scenario.admin
    admin.prepare(scenario.namespace)
    scenario.publish()
    admin.break_pod(admin.pod(OLM_NAMESPACE, f"app={names.CATALOG_OPERATOR}"))
    admin.pause(2)
    subscription = scenario.subscribe()

    scenario.fix("olm-stalled", "restart-olm")

    scenario.assert_working(subscription)
