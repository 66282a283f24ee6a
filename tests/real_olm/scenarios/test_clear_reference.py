from tests.real_olm.recording import fixes


@fixes("subscription-stalled", "clear-reference")
def test_csv_is_deleted_under_its_subscription(scenario):
    admin, subscription = scenario.admin, scenario.install()
    csv = scenario.csv(subscription)
    admin.delete(csv)
    admin.wait_for(subscription, "status.state", "UpgradePending")

    scenario.fix("subscription-stalled", "clear-reference")

    scenario.assert_working(subscription)
    assert scenario.csv(subscription) == csv
