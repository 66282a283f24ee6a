"""An upgrade of several hops as one run, and what its health gate must not pass."""

import pytest

from console.engine.archive import runs_folder
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import ApproveGoal, HealthGate, RollbackGoal, UpgradeGoal
from console.remedies.repairs import Repairs
from tests.command import run, run_json
from tests.operations.test_upgrade import ALPHA, GATE, HOME, csvs, held_at_first, plan_of, publish
from tests.remedies.fixture import refusal
from tests.remedies.observers import Killed, Writes


@pytest.mark.parametrize("moment", range(2, 17))
def test_killed_at_any_write_one_resume_takes_it_to_its_target(one_demo, moment):
    publish(one_demo.admin)
    one_demo.admin.install("alpha", HOME, channel="stable-1.0.0")
    writes = Writes(one_demo.cluster)
    writes.kill_at(moment)
    with pytest.raises(Killed):
        run("upgrade", "alpha", "--channel", "stable", "--to", "4.0.0", "--yes", "--demo")
    writes.revive()

    resumed = run("runs", "resume", "--yes", "--demo")

    assert (resumed.exit_code, "from Automatic to Manual" in resumed.stdout) == (0, True), resumed.output
    assert [entry["status"] for entry in run_json("runs", "--demo")] == ["cured"]
    assert csvs(one_demo) == {"alpha.v4.0.0": "Succeeded"}


def test_the_undo_of_a_run_that_has_approved_a_hop_does_not_make_it_automatic_again(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0")
    journal = repair.pursue(UpgradeGoal(ALPHA, "2.0.0", "stable", GATE)).journal
    assert "cannot be undone" in refusal(repair.repairs.propose_undo(journal))


def test_a_run_that_stopped_between_hops_is_not_resumed_after_a_rollback(repair):
    held_at_first(repair.admin, ALPHA)
    first = repair.execute(repair.repairs.propose_goal(UpgradeGoal(ALPHA, "4.0.0", gate=GATE)))
    assert [journal.id for journal in repair.repairs.unfinished()] == [first.journal.id]
    assert repair.pursue(RollbackGoal(ALPHA)).ok
    assert repair.repairs.unfinished() == []
    assert "has changed the same operator" in refusal(repair.repairs.propose_resume(first.journal))


def during_the_gate(repair, act):
    acted = []

    def once(update):
        if "confirming that" in update.text and "to be healthy" in update.text and not acted:
            acted.append(act())

    outcome = repair.repairs.run(repair.repairs.propose_goal(UpgradeGoal(ALPHA, gate=HealthGate(60)))).execute(once)
    assert acted
    return outcome


def test_the_gate_fails_an_operator_that_is_uninstalled_meanwhile(repair):
    held_at_first(repair.admin, ALPHA)
    outcome = during_the_gate(repair, lambda: repair.admin.uninstall(ALPHA))
    assert (outcome.ending, "does not exist" in outcome.message, outcome.rollbacks) == ("not-cured", True, ())


def test_the_gate_does_not_vouch_for_a_version_that_is_replaced_meanwhile(repair):
    held_at_first(repair.admin, ALPHA)

    def approve_the_next():
        repair.admin.wait_for(ALPHA, "status.currentCSV", "alpha.v3.0.0")
        repair.admin.cluster.patch(plan_of(repair, ALPHA), {"spec": {"approved": True}})

    outcome = during_the_gate(repair, approve_the_next)
    assert (outcome.ending, "has been replaced by alpha.v3.0.0" in outcome.message) == ("not-verified", True)


def test_an_operator_whose_deployment_is_missing_is_not_upgraded_as_if_it_worked(repair):
    held_at_first(repair.admin, ALPHA)
    repair.admin.break_pod(repair.admin.pod("olm", "app=olm-operator"))
    repair.admin.delete(Key(kinds.DEPLOYMENT, HOME, "alpha"))
    assert "Deployment team-a/alpha does not exist" in refusal(repair.repairs.propose_goal(UpgradeGoal(ALPHA)))


def test_it_waits_between_hops_while_olm_rotates_a_certificate(repair):
    held_at_first(repair.admin, ALPHA)
    rotated = []

    def rotate(update):
        if update.text == "Verified" and not rotated:
            status = {"status": {"phase": "Pending", "reason": "NeedsCertRotation"}}
            rotated.append(repair.admin.cluster.patch(Key(kinds.CSV, HOME, "alpha.v2.0.0"), status, status=True))

    first = repair.repairs.run(repair.repairs.propose_goal(UpgradeGoal(ALPHA, "3.0.0", gate=GATE))).execute(rotate)
    assert (len(rotated), first.following.preview.operators[0].new_csv) == (1, "alpha.v3.0.0"), first.message


def test_a_first_install_is_approved_with_a_dependency_whose_bundle_replaces_something(repair):
    publish(repair.admin)
    admin = repair.admin
    admin.prepare(HOME)
    beta = admin.subscribe("beta", HOME, installPlanApproval="Manual", startingCSV="beta.v3.0.0")
    admin.wait_for(beta, "status.installPlanRef.name")
    steps = admin.cluster.get(plan_of(repair, beta))["status"]["plan"]
    admin.delete(beta)
    admin.pause(5)
    admin.wait_for(admin.subscribe("alpha", HOME, installPlanApproval="Manual"), "status.installPlanRef.name")
    plan = admin.cluster.get(plan_of(repair, ALPHA))
    admin.cluster.patch(plan_of(repair, ALPHA), {"status": {"plan": [*plan["status"]["plan"], *steps]}}, status=True)

    proposal = repair.repairs.propose_goal(ApproveGoal(plan_of(repair, ALPHA), GATE))

    assert [(found.old_csv, found.new_csv) for found in proposal.preview.operators] == [
        ("", "alpha.v5.0.0"),
        ("", "beta.v3.0.0"),
    ]
    assert repair.execute(proposal).ok


def test_a_second_console_knows_that_a_run_is_alive(repair):
    held_at_first(repair.admin, ALPHA)

    def look():
        second = Repairs(repair.session)
        (journal,) = second.journals()
        assert (journal.status, second.unfinished()) == ("running", [])
        for proposal in (second.propose_resume(journal), second.propose_undo(journal)):
            assert "is still running in another process" in refusal(proposal)

    assert during_the_gate(repair, look).ok


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.replace('"entry":"started"', '"entry":"sta', 1),
        lambda text: text.replace('"time":', '"time":1e300,"was":', 1),
        lambda text: "".join(text.rsplit('"time":', 1)[0] + '"time":-1e18,"was":' + text.rsplit('"time":', 1)[1]),
        lambda text: "",
    ],
    ids=["cut line", "absurd start", "absurd end", "empty"],
)
def test_undo_does_not_pass_over_a_newest_run_that_is_damaged(one_demo, damage):
    held_at_first(one_demo.admin, ALPHA)
    for channel in ("stable-3.0.0", "stable-4.0.0"):
        assert run("set", "alpha", "--channel", channel, "--yes", "--demo").exit_code == 0
    older, newest = sorted(runs_folder(demo=True).glob("*/journal.jsonl"))
    newest.write_text(damage(newest.read_text()))

    for arguments in (("undo", "--yes"), ("undo", newest.parent.name, "--yes"), ("show", newest.parent.name)):
        result = run("runs", *arguments, "--demo")
        assert (result.exit_code, f"Run {newest.parent.name} is damaged" in result.stderr) == (2, True)
    assert one_demo.admin.read(ALPHA, "spec.channel") == "stable-4.0.0"
    assert [entry["id"] for entry in run_json("runs", "--demo")] == [older.parent.name]


def test_yes_does_not_accept_a_risk_to_data(one_demo):
    csv = one_demo.admin.install("etcd", HOME)
    hook = {"type": "ConversionWebhook", "generateName": "c.example", "conversionCRDs": ["clusters.etcd.example"]}
    one_demo.admin.cluster.patch(csv, {"spec": {"webhookdefinitions": [hook]}})
    dance = ("dance", "etcd", "-n", HOME, "--yes", "--demo")
    refused = run(*dance)
    assert (refused.exit_code, "--accept-data-loss" in refused.stdout, run_json("runs", "--demo")) == (1, True, [])
    assert run(*dance, "--accept-data-loss").exit_code == 0
