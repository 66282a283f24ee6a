from tests.real_olm.recording import fixes


@fixes("operator-not-in-catalog", "change-subscription")
def test_channel_does_not_exist(scenario):
    scenario.admin.prepare(scenario.namespace)
    subscription = scenario.subscribe(channel="stabel")
    scenario.admin.wait_for_condition(subscription, "ResolutionFailed")

    scenario.fix("operator-not-in-catalog", "change-subscription", "stable")

    scenario.assert_working(subscription)


@fixes("operator-not-in-catalog", "delete-subscription")
def test_package_of_a_neighbour_is_gone(scenario):
    admin, neighbour = scenario.admin, scenario.install("second")
    running = scenario.csv(neighbour)
    scenario.publish(scenario.bundle())
    subscription = scenario.subscribe()
    admin.wait_for_condition(subscription, "ResolutionFailed")

    scenario.fix("operator-not-in-catalog", "delete-subscription", neighbour.name)

    scenario.assert_working(subscription)
    assert admin.read(running, "status.phase") == "Succeeded"
