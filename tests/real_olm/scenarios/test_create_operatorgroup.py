from tests.real_olm.recording import fixes


@fixes("operatorgroup-missing", "create-operatorgroup")
def test_namespace_has_no_operatorgroup(scenario):
    subscription = scenario.subscribe()
    scenario.admin.wait_for(subscription, "status.lastUpdated")

    scenario.fix("operatorgroup-missing", "create-operatorgroup")

    scenario.assert_working(subscription)
