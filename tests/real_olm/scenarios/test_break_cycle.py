import pytest

from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@fixes("replaces-cycle", "break-cycle")
def test_csv_replaces_itself(scenario):
    admin, subscription = scenario.admin, scenario.install()
    csv = scenario.csv(subscription)
    admin.cluster.patch(csv, {"spec": {"replaces": csv.name}})

    scenario.fix("replaces-cycle", "break-cycle")

    assert admin.read(csv, "spec.replaces") == ""
    admin.upgrade(subscription)
    scenario.assert_working(subscription)
