import pytest

from console.demo.documents import rule
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import ReinstallGoal, RollbackGoal
from tests.real_olm.recording import fixes
from tests.remedies.fixture import refusal
from tests.remedies.observers import PermissionSampler, leftovers


def csvs(scenario):
    listed = scenario.admin.cluster.list(kinds.CSV, scenario.namespace, "!olm.copiedFrom")
    return [(csv["spec"]["version"], csv["status"]["phase"]) for csv in listed]


@fixes("deployment-not-ready", "rollback")
def test_an_upgrade_cannot_pull_its_image(scenario):
    admin, subscription = scenario.admin, scenario.install()
    admin.registry.withheld.add(scenario.bundle("app", "1.1.0").image)
    admin.wait_for(admin.switch(subscription, "stable"), "status.phase", "Installing")

    scenario.fix("deployment-not-ready", "rollback")

    scenario.assert_working(subscription)
    assert csvs(scenario) == [("1.0.0", "Succeeded")]


@pytest.mark.parametrize("scope", ["global", "targets"])
def test_a_finished_upgrade_is_rolled_back_and_held(scenario, scope):
    scenario.publish(scenario.bundle(), scenario.bundle("app", "1.1.0", webhook=True))
    targets = None if scope == "global" else [scenario.name("target")]
    admin, subscription = scenario.admin, scenario.install(targets=targets)
    admin.custom_resource(subscription.name, scenario.namespace, "main")
    resources, old = admin.custom_resources(subscription.name), scenario.csv(subscription)
    access = PermissionSampler(admin.cluster, old)
    new = admin.upgrade(subscription)

    with access.sampled_throughout(scenario):
        outcome = scenario.execute(scenario.repairs.propose_goal(RollbackGoal(subscription)))

    assert outcome.ok, outcome.message
    admin.wait_for(subscription, "status.currentCSV", new.name)
    scenario.assert_working(subscription)
    assert (csvs(scenario), access.denied) == ([("1.0.0", "Succeeded")], [])
    assert admin.custom_resources(subscription.name) == resources
    assert leftovers(admin.cluster, scenario.namespace) == []
    for kind in (kinds.ROLE, kinds.CLUSTER_ROLE, kinds.VALIDATING_WEBHOOKS):
        assert admin.cluster.list(kind, None, f"olm.owner={new.name}") == []


def test_a_neighbours_waiting_upgrade_is_left_waiting(scenario):
    admin, subscription = scenario.admin, scenario.install()
    admin.upgrade(subscription)
    neighbour = scenario.install("second", installPlanApproval="Manual")
    waiting = admin.switch(neighbour, "stable")
    admin.wait_for(neighbour, "status.currentCSV", waiting.name)

    outcome = scenario.execute(scenario.repairs.propose_goal(RollbackGoal(subscription)))

    assert outcome.ok, outcome.message
    assert csvs(scenario) == [("1.0.0", "Succeeded")] * 2
    plan = Key(kinds.INSTALL_PLAN, scenario.namespace, admin.read(neighbour, "status.installPlanRef.name"))
    admin.cluster.patch(plan, {"spec": {"approved": True}})
    admin.wait_for(waiting, "status.phase", "Succeeded")
    assert scenario.csv(subscription).name.endswith("1.0.0")


def test_an_upgrade_that_a_stuck_one_kept_from_a_neighbour_is_held_back(scenario):
    admin, subscription, neighbour = scenario.admin, scenario.install(), scenario.install("second")
    admin.registry.withheld.add(scenario.bundle("app", "1.1.0").image)
    admin.wait_for(admin.switch(subscription, "stable"), "status.phase", "Installing")
    admin.wait_for_condition(neighbour, "ResolutionFailed")
    available = admin.switch(neighbour, "stable")

    outcome = scenario.execute(scenario.repairs.propose_goal(RollbackGoal(subscription)))

    assert outcome.ok, outcome.message
    admin.wait_for(neighbour, "status.currentCSV", available.name)
    plan = Key(kinds.INSTALL_PLAN, scenario.namespace, admin.read(neighbour, "status.installPlanRef.name"))
    admin.wait_for(plan, "status.phase", "RequiresApproval")
    assert csvs(scenario) == [("1.0.0", "Succeeded")] * 2


def test_data_in_a_version_that_the_old_one_lacks_refuses_it(scenario):
    (first,) = scenario.bundle().crd()["spec"]["versions"]
    versions = [first | {"storage": False}, first | {"name": "v2"}]
    scenario.publish(scenario.bundle(), scenario.bundle("app", "1.1.0", crd_patch={"spec": {"versions": versions}}))
    subscription = scenario.install()
    scenario.admin.upgrade(subscription)

    assert "has objects stored as v2" in refusal(scenario.repairs.propose_goal(RollbackGoal(subscription)))


def test_a_rollback_whose_old_image_is_gone_is_undone(scenario):
    admin, subscription = scenario.admin, scenario.install(channel="stable")
    admin.registry.withheld.add(scenario.bundle().image)
    run = scenario.repairs.run(scenario.repairs.propose_goal(RollbackGoal(subscription, "1.0.0")))
    outcome = run.execute(lambda update: update.state == "done" and "take over" in update.text and run.abort())

    undone = scenario.execute(scenario.repairs.propose_undo(outcome.journal))

    assert undone.ok, undone.message
    scenario.assert_working(subscription)
    assert csvs(scenario) == [("1.1.0", "Succeeded")]
    assert admin.read(subscription, "spec.installPlanApproval") == "Automatic"


def test_a_reinstall_goes_forward_with_no_edge(scenario):
    scenario.publish(scenario.bundle())
    admin, subscription = scenario.admin, scenario.install(targets=None)
    permissions = [{"serviceAccountName": subscription.name, "rules": [rule("", "secrets", "get")]}]
    scenario.publish(
        scenario.bundle("app", "2.0.0", csv_patch={"spec": {"install": {"spec": {"permissions": permissions}}}})
    )

    outcome = scenario.execute(scenario.repairs.propose_goal(ReinstallGoal(subscription, "2.0.0")))

    assert outcome.ok, outcome.message
    scenario.assert_working(subscription)
    assert csvs(scenario) == [("2.0.0", "Succeeded")]
    assert admin.read(subscription, "spec.installPlanApproval") == "Automatic"
