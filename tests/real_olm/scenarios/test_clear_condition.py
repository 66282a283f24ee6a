from tests.real_olm.recording import fixes


@fixes("stale-condition", "clear-condition")
def test_resolution_failure_outlives_an_upgrade(scenario):
    """OLM leaves it by a race, which no test can arrange, so it is put there. While a plan waits, OLM lets it stand."""
    admin = scenario.admin
    gone, installed, _ = bundles = [scenario.bundle("app", version) for version in ("0.9.0", "1.0.0", "1.1.0")]
    scenario.publish(*bundles)
    subscription = scenario.install(installPlanApproval="Manual", channel="stable", startingCSV=installed.name)
    admin.wait_for(subscription, "status.state", "UpgradePending")
    admin.pause(10)
    old = gone.name
    message = f"constraints not satisfiable: clusterserviceversion {old} exists and is not referenced by a subscription"
    stale = {"type": "ResolutionFailed", "status": "True", "reason": "ConstraintsNotSatisfiable", "message": message}
    conditions = [condition.raw for condition in admin.fields(subscription).at("status").each("conditions")]
    admin.cluster.patch(subscription, {"status": {"conditions": [*conditions, stale]}}, status=True)
    spec = admin.fields(subscription).at("spec").raw

    scenario.fix("stale-condition", "clear-condition")

    assert "ResolutionFailed" not in str(admin.cluster.get(subscription)["status"])
    assert admin.fields(subscription).at("spec").raw == spec
    scenario.assert_working(subscription)
