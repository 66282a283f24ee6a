import pytest

from console.model import kinds
from console.model.parsing import key_of
from console.operations.goals import SettingsGoal
from tests.operations.test_upgrade import hops

VERSIONS = ("1.0.0", "1.1.0", "1.2.0", "1.3.0")


def published(scenario, *packages):
    scenario.publish(*(scenario.bundle(package, version) for package in packages for version in VERSIONS))


def waiting(scenario):
    plans = (plan["spec"] for plan in scenario.admin.cluster.list(kinds.INSTALL_PLAN, scenario.namespace))
    return {csv for spec in plans if not spec["approved"] for csv in spec["clusterServiceVersionNames"]}


def test_an_automatic_operator_changes_channel_and_stops_short_of_the_head(scenario):
    published(scenario, "app")
    app = scenario.install()

    outcomes, said = hops(scenario, app, to="1.2.0", channel="stable")

    approvals = [plan for plan in outcomes[-1].journal.verified_plans if plan.upgraded]
    assert (len(approvals), "is at 1.2.0" in said) == (2, True), (said, outcomes[-1].message)
    scenario.admin.wait(lambda: waiting(scenario) == {f"{app.name}.v1.3.0"}, "the next plan to wait")
    assert scenario.csv(app).name == f"{app.name}.v1.2.0"
    scenario.assert_working(app)


def test_an_upgrade_holds_its_neighbour_back_and_then_the_other_way_round(scenario):
    published(scenario, "app", "second")
    app, second = (scenario.install(package, installPlanApproval="Manual") for package in ("app", "second"))
    for key in (second, app):
        scenario.admin.switch(key, "stable")
        scenario.admin.wait_for(key, "status.currentCSV", f"{key.name}.v1.1.0")

    for key, version in ((app, "1.2.0"), (second, "1.1.0")):
        outcomes, said = hops(scenario, key, to=version)
        assert f"is at {version}" in said, (said, [outcome.message for outcome in outcomes])

    warnings = [
        warning for run in scenario.repairs.journals() for plan in run.verified_plans for warning in plan.warnings
    ]
    assert sum("held back" in warning for warning in warnings) >= 2
    assert [scenario.csv(key).name for key in (app, second)] == [f"{app.name}.v1.2.0", f"{second.name}.v1.1.0"]
    scenario.admin.wait(lambda: waiting(scenario) >= {f"{app.name}.v1.3.0", f"{second.name}.v1.2.0"}, "new plans")
    scenario.assert_working(app, second)


def test_an_upgrade_stops_at_a_hop_whose_image_cannot_be_pulled(scenario):
    published(scenario, "app")
    app = scenario.install(installPlanApproval="Manual")
    scenario.admin.registry.withheld.add(scenario.bundle("app", "1.1.0").image)
    scenario.session.open_images = None  # As with --offline, so the preview cannot know.

    outcomes, _ = hops(scenario, app, to="1.3.0", channel="stable")

    failed = outcomes[-1]
    assert (failed.ending, "cannot pull" in failed.message, failed.rollbacks) == ("not-cured", True, (app,))
    assert "cannot be undone" in scenario.repairs.propose_undo(failed.journal).results[0].text


def test_a_change_of_channel_withdraws_the_plan_that_waits(scenario):
    published(scenario, "app")
    app = scenario.install(installPlanApproval="Manual")
    scenario.admin.switch(app, "stable")
    scenario.admin.wait_for(app, "status.currentCSV", f"{app.name}.v1.1.0")

    outcome = scenario.execute(scenario.repairs.propose_goal(SettingsGoal(app, "stable-1.0.0")))

    assert (outcome.ok, waiting(scenario)) == (True, set()), outcome.message
    # Today's OLM empties the field itself if it is the first to see that the plan has gone.
    assert scenario.admin.read(app, "status.currentCSV") in (f"{app.name}.v1.0.0", "")
    scenario.assert_working(app)


@pytest.mark.not_simulated("keeps no stored versions")
def test_a_stored_version_that_holds_no_resource_is_dropped_on_the_way(scenario):
    crd = scenario.bundle().crd()
    (first,), name = crd["spec"]["versions"], crd["metadata"]["name"]
    second = first | {"name": "v2"}
    owned = [{"name": name, "kind": crd["spec"]["names"]["kind"], "version": "v2"}]
    scenario.publish(
        scenario.bundle(),
        scenario.bundle("app", "1.1.0", crd_patch={"spec": {"versions": [first | {"storage": False}, second]}}),
        scenario.bundle(
            "app",
            "1.2.0",
            crd_patch={"spec": {"versions": [second]}},
            csv_patch={"spec": {"customresourcedefinitions": {"owned": owned}}},
        ),
    )
    app = scenario.install()
    # The roles in deploy/ cannot list custom resources, and only a list proves that there are none.
    scenario.server.kubectl("create", "clusterrole", name, "--verb=list", f"--resource={name}")
    scenario.server.kubectl(
        "create", "clusterrolebinding", name, f"--clusterrole={name}", "--group=system:serviceaccounts"
    )

    outcomes, said = hops(scenario, app, to="1.2.0", channel="stable")

    assert "is at 1.2.0" in said, (said, outcomes[-1].message)
    assert scenario.admin.cluster.get(key_of(crd))["status"]["storedVersions"] == ["v2"]
    steps = (step for plan in outcomes[-1].journal.verified_plans for step in plan.steps)
    assert sum("from the stored versions" in step.title for step in steps) == 1
    scenario.assert_working(app)
