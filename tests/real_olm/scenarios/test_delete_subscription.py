from tests.real_olm.recording import fixes


@fixes("subscription-duplicate", "delete-subscription")
def test_duplicate_subscription(scenario):
    subscription = scenario.install()
    duplicate = scenario.subscribe(called="from-helm")
    scenario.admin.wait_for_condition(duplicate, "ResolutionFailed")

    scenario.fix("subscription-duplicate", "delete-subscription", duplicate.name)

    assert scenario.admin.cluster.get(duplicate) is None
    scenario.admin.upgrade(subscription)
    scenario.assert_working(subscription)
