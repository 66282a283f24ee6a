from tests.real_olm.recording import fixes


@fixes("approval-pending", "approve-plan")
def test_upgrade_waits_for_approval(scenario):
    admin = scenario.admin
    first, second, third = bundles = [scenario.bundle("app", version) for version in ("1.0.0", "1.1.0", "1.2.0")]
    scenario.publish(*bundles)
    subscription = scenario.install(installPlanApproval="Manual", channel="stable", startingCSV=first.name)
    admin.wait_for(subscription, "status.currentCSV", second.name)
    plan = scenario.finding("approval-pending").facts.plan

    scenario.fix("approval-pending", "approve-plan", plan.name)

    admin.wait_until_gone(scenario.csv(subscription)._replace(name=first.name))
    admin.cluster.patch(subscription, {"metadata": {"annotations": {"resolve": "again"}}})  # OLM may have given up.
    admin.wait_for(subscription, "status.currentCSV", third.name)
    admin.wait(lambda: scenario.finding("approval-pending").facts.plan != plan, "the next plan")
    assert f"You chose {plan.name}" in scenario.refusal(scenario.finding("approval-pending"), choice=plan.name)
    assert scenario.csv(subscription).name == second.name
    scenario.assert_working(subscription)
