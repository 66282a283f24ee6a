from tests.real_olm.recording import fixes


@fixes("operatorgroup-multiple", "delete-operatorgroup")
def test_second_operatorgroup(scenario):
    admin, subscription = scenario.admin, scenario.install()
    admin.group(scenario.namespace, None, "extra")
    admin.wait_for(scenario.csv(subscription), "status.reason", "TooManyOperatorGroups")
    options = scenario.options("operatorgroup-multiple")
    assert next(iter(options)) == "extra"
    assert "were using" in options[scenario.namespace]
    assert "were using" not in options["extra"]

    scenario.fix("operatorgroup-multiple", "delete-operatorgroup", "extra")

    scenario.assert_working(subscription)
