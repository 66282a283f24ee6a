"""The last Manual Subscription of a namespace holds its neighbours back, and a rollback holds its operator."""

import pytest

from console.engine.plan import Plan
from console.engine.steps import Delete
from console.operations.goals import RollbackGoal, UninstallGoal
from tests.engine.test_nothing_is_lost import APP, upgraded
from tests.operations.test_upgrade import ALPHA, BETA, HOME, csvs, publish
from tests.remedies.fixture import refusal

ARGO = {"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "apps"}}}


@pytest.fixture
def shared(repair):
    """alpha is Manual, and beta is Automatic."""
    publish(repair.admin)
    repair.admin.install("beta", HOME, channel="stable-1.0.0")
    repair.admin.install("alpha", HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    return repair


def with_an_upgrade(repair):
    repair.admin.switch(BETA, "stable")
    repair.admin.wait_for(BETA, "status.currentCSV", "beta.v2.0.0")


def test_an_uninstall_holds_the_neighbour_and_its_undo_releases_it(shared):
    with_an_upgrade(shared)
    outcome = shared.pursue(UninstallGoal(ALPHA))
    assert (outcome.ok, "set beta -n team-a --approval Automatic" in outcome.notices[0]) == (True, True)
    assert (csvs(shared), shared.admin.read(BETA, "spec.installPlanApproval")) == (
        {"beta.v1.0.0": "Succeeded"},
        "Manual",
    )

    assert shared.execute(shared.repairs.propose_undo(outcome.journal)).ok
    assert sorted(csvs(shared)) == ["alpha.v1.0.0", "beta.v1.0.0"]
    assert shared.admin.read(BETA, "spec.installPlanApproval") == "Automatic"


def test_a_neighbour_at_its_channels_head_is_left_automatic(shared):
    outcome = shared.pursue(UninstallGoal(ALPHA))
    assert (outcome.ok, outcome.notices, shared.admin.read(BETA, "spec.installPlanApproval")) == (True, (), "Automatic")


def test_a_neighbour_that_gitops_would_set_back_refuses_it(shared):
    with_an_upgrade(shared)
    shared.cluster.patch(BETA, ARGO)
    assert "is managed by Argo CD" in refusal(shared.repairs.propose_goal(UninstallGoal(ALPHA)))


def test_a_plan_that_forgets_the_hold_is_refused_by_the_guard(shared):
    with_an_upgrade(shared)
    plan = Plan(summary="", steps=(Delete(shared.cluster.get(ALPHA), orphan=True, why=""),))
    assert "OLM upgrades beta automatically" in refusal(shared.propose_plan(plan, ALPHA))


@pytest.mark.parametrize("called", ["", "again"])
def test_the_undo_of_an_uninstall_creates_no_second_subscription(shared, called):
    journal = shared.pursue(UninstallGoal(ALPHA)).journal
    shared.admin.subscribe("alpha", HOME, called=called, installPlanApproval="Manual")
    assert "undo would create a duplicate" in refusal(shared.repairs.propose_undo(journal))


@pytest.mark.parametrize("syncs", [True, False])
def test_a_rollback_says_when_gitops_removes_its_hold(repair, syncs):
    upgraded(repair)
    repair.cluster.patch(APP, ARGO)

    def as_argo(update):
        if syncs and update.text == "Verifying":
            repair.admin.cluster.patch(APP, {"spec": {"installPlanApproval": "Automatic", "startingCSV": None}})

    outcome = repair.repairs.run(repair.repairs.propose_goal(RollbackGoal(APP))).execute(as_argo)

    assert (outcome.ok, "Argo CD (Application apps) has changed the approval" in outcome.message) == (not syncs, syncs)
    assert "may undo the rollback at its next sync" in outcome.notices[0]
