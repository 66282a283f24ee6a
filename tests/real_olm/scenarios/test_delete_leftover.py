import pytest

from console.demo.documents import manifest, owner_labels
from console.model import kinds
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.exclusive  # An APIService that is down keeps every namespace from being deleted.
@pytest.mark.not_simulated("has no APIServices")
@fixes("apiservice-unavailable", "delete-leftover")
def test_apiservice_outlives_its_operator(scenario):
    admin, group = scenario.admin, f"{scenario.name('metrics')}.example"
    service = {"namespace": scenario.namespace, "name": "metrics-service"}
    spec = {"group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1, "service": service}
    labels = owner_labels(Key(kinds.CSV, scenario.namespace, "metrics.v1.0.0"))
    api = admin.ensure(manifest(kinds.API_SERVICE, "", f"v1.{group}", labels=labels, spec=spec))
    admin.wait_for_condition(api, "Available", "False")

    scenario.fix("apiservice-unavailable", "delete-leftover")

    assert admin.cluster.get(api) is None
    scenario.assert_working()
