"""Each guard, where it refuses and where it must not. The cluster changes between the plan and its write."""

import base64
import json

import pytest

from console.demo.bundle import DemoBundle
from console.demo.documents import manifest
from console.demo.registry import CatalogImage
from console.engine.documents import content_of
from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.reinstall import marker_key
from console.operations.goals import DanceGoal, RollbackGoal, UninstallGoal, UpgradeGoal
from console.remedies.repairs import Repairs
from tests.engine.test_nothing_is_lost import APP, GATE, HOME, installed, upgraded, waiting
from tests.engine.trees import UserData
from tests.remedies.fixture import refusal, versions
from tests.remedies.observers import Killed, Writes, leftovers

CRD, SETTINGS = Key(kinds.CRD, "", "things.app.example"), Key(kinds.CONFIG_MAP, HOME, "settings")
DEPLOYMENT = Key(kinds.DEPLOYMENT, HOME, "app")


def killed_after(repair, goal, verb, key):
    writes = Writes(repair.cluster)
    writes.kill_after(verb, key)
    with pytest.raises(Killed):
        repair.execute(repair.repairs.propose_goal(goal))
    writes.revive()
    repair.admin.pause(5)
    return repair.repairs.unfinished()[0]


def colleague_subscribes(admin, csv, called=""):
    key = admin.subscribe("app", HOME, called=called, channel="stable-1.0.0", installPlanApproval="Manual")
    admin.pause(5)
    admin.cluster.patch(key, {"status": {"installedCSV": csv.name, "currentCSV": csv.name}}, status=True)
    admin.pause(5)
    return key


@pytest.mark.parametrize("called", ["", "theirs"])
@pytest.mark.parametrize("goal", [DanceGoal, UninstallGoal])
def test_no_csv_is_deleted_under_a_colleagues_new_subscription(repair, goal, called):
    csv = installed(repair)
    journal = killed_after(repair, goal(APP), "delete", APP)
    theirs = colleague_subscribes(repair.admin, csv, called)
    before = versions(repair, kinds.SUBSCRIPTION, HOME), repair.admin.read(csv, "metadata.uid")

    assert f"{theirs} was created after this run was planned" in refusal(repair.repairs.propose_resume(journal))
    closed = repair.execute(repair.repairs.propose_undo(journal))

    assert (closed.ending, "so it is not changed" in closed.message) == ("not-undone", True)
    assert (versions(repair, kinds.SUBSCRIPTION, HOME), repair.admin.read(csv, "metadata.uid")) == before
    assert leftovers(repair.cluster) == []


def test_nor_under_one_that_is_made_while_the_user_reads_the_resumed_plan(repair):
    csv = installed(repair)
    resume = repair.repairs.propose_resume(killed_after(repair, DanceGoal(APP), "delete", APP))
    uid = repair.admin.read(csv, "metadata.uid")
    colleague_subscribes(repair.admin, csv)
    outcome = repair.execute(resume)
    assert (outcome.ending, repair.admin.read(csv, "metadata.uid")) == ("stopped", uid)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda admin: admin.publish(CatalogImage("ours", (admin.bundles("app")[1:],), False, tag="2")),
            "no longer has",
        ),
        (
            lambda admin: admin.delete(key_of(admin.cluster.list(kinds.CLUSTER_ROLE, None, "olmconsole/bridge")[0])),
            "no longer exists",
        ),
    ],
    ids=["version pruned", "bridge removed"],
)
def test_a_resumed_dance_deletes_no_csv_that_it_could_not_bring_back(repair, change, words):
    installed(repair)
    journal = killed_after(repair, DanceGoal(APP), "delete", APP)
    assert repair.repairs.propose_resume(journal).runnable
    change(repair.admin)
    repair.admin.pause(30)
    assert words in refusal(repair.repairs.propose_resume(journal))


def test_a_resumed_fix_does_not_delete_the_only_group_that_is_left(repair):
    repair.admin.run_scenario("operatorgroup-multiple")
    proposal = repair.propose("operatorgroup-multiple", choice=next(iter(repair.options("operatorgroup-multiple"))))
    writes = Writes(repair.cluster)
    writes.kill_at(2)
    with pytest.raises(Killed):
        repair.execute(proposal)
    writes.revive()
    repair.admin.delete(proposal.plan.premises[0].target.key)
    assert "was not deleted" in refusal(repair.repairs.propose_resume(repair.repairs.unfinished()[0]))


def not_upgradeable(admin):
    condition = {"type": "Upgradeable", "status": "False", "reason": "Migrating", "message": "A migration runs."}
    admin.cluster.patch(Key(kinds.OPERATOR_CONDITION, HOME, "app.v1.0.0"), {"spec": {"overrides": [condition]}})


def test_a_plan_that_has_gained_a_blocker_is_not_approved_by_a_run_or_by_its_resume(repair):
    waiting(repair)
    proposal = repair.repairs.propose_goal(UpgradeGoal(APP, gate=GATE))
    writes = Writes(repair.cluster)
    writes.kill_at(2)
    with pytest.raises(Killed):
        repair.execute(proposal)
    writes.revive()
    journal = repair.repairs.unfinished()[0]
    resume = repair.repairs.propose_resume(journal)
    not_upgradeable(repair.admin)

    assert "is predicted to fail" in refusal(repair.repairs.propose_resume(journal))
    assert "is predicted to fail" in repair.execute(resume).message
    assert repair.cluster.get(proposal.preview.plan.key)["spec"]["approved"] is False


@pytest.mark.parametrize("may_lease", [True, False])
def test_a_rollback_that_was_suspended_writes_nothing_once_another_machine_has_ended_it(
    repair, tmp_path, monkeypatch, may_lease
):
    upgraded(repair)
    monkeypatch.setattr("console.engine.preflight.may_lease", lambda *_: may_lease)
    admin, after = repair.admin, []

    def sleep_through_it(update):
        if update.state == "done" and update.text.startswith("Wait for OLM to finish processing") and not after:
            admin.pause(120)
            elsewhere = Repairs(repair.session, tmp_path)
            assert elsewhere.run(elsewhere.propose(repair.finding("dance-unfinished"))).execute().ok
            after.extend(versions(repair, kind, HOME) for kind in (kinds.SUBSCRIPTION, kinds.CSV))

    outcome = repair.repairs.run(repair.repairs.propose_goal(RollbackGoal(APP))).execute(sleep_through_it)
    assert (outcome.ending, repair.cluster.get(marker_key(APP))) == ("stopped", None)
    assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok
    assert [versions(repair, kind, HOME) for kind in (kinds.SUBSCRIPTION, kinds.CSV)] == after


def with_settings_and_a_new_field(repair):
    """At 2.0.0, whose CRD has a field that 1.0.0 lacks, and with an edited ConfigMap."""
    settings = (manifest(kinds.CONFIG_MAP, "", SETTINGS.name, data={"size": "small"}),)

    def bundle(version, *fields):
        schema = {"type": "object", "properties": {field: {"type": "string"} for field in fields}}
        served = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
        return DemoBundle(
            "app", version, "App", "Thing.app.example", objects=settings, crd_patch={"spec": {"versions": [served]}}
        )

    admin = repair.admin
    admin.publish(CatalogImage("ours", ((bundle("1.0.0", "old"), bundle("2.0.0", "old", "new")),), inline=False))
    admin.install("app", HOME, channel="stable-1.0.0")
    admin.upgrade(APP)
    admin.cluster.patch(SETTINGS, {"data": {"size": "large", "mine": "yes"}})
    return [content_of(admin.cluster.get(key)) for key in (CRD, SETTINGS)]


def approver(admin, wanted):
    """As a policy controller does: at once. Call the result to approve what waits."""

    def approve(*_):
        for plan in admin.cluster.list(kinds.INSTALL_PLAN, HOME):
            if not plan["spec"]["approved"] and wanted(plan):
                admin.cluster.patch(key_of(plan), {"spec": {"approved": True}})

    return approve


def test_a_rollback_is_refused_beside_something_that_approves_every_plan(repair):
    kept = with_settings_and_a_new_field(repair)
    before = versions(repair, kinds.CSV, HOME), versions(repair, kinds.INSTALL_PLAN, HOME)
    run = repair.repairs.run(repair.repairs.propose_goal(RollbackGoal(APP)))

    outcome = run.execute(approver(repair.admin, lambda plan: True))

    assert (outcome.ending, "approves InstallPlans in namespace team-a automatically" in outcome.message) == (
        "refused",
        True,
    )
    assert (versions(repair, kinds.CSV, HOME), versions(repair, kinds.INSTALL_PLAN, HOME)) == before
    assert [content_of(repair.cluster.get(key)) for key in (CRD, SETTINGS)] == kept


def test_what_an_unseen_approver_lets_olm_overwrite_is_put_back_and_the_run_has_failed(repair):
    kept = with_settings_and_a_new_field(repair)
    approve = approver(
        repair.admin, lambda plan: plan.get("status", {}).get("plan") and "app.v1.0.0" in str(plan["spec"])
    )
    repair.admin.cluster._storage.watchers.append(
        lambda type, document: document["kind"] == kinds.INSTALL_PLAN and approve()
    )

    outcome = repair.execute(repair.repairs.propose_goal(RollbackGoal(APP)))

    assert outcome.ending == "not-cured"
    assert f"OLM overwrote {CRD} and {SETTINGS}, and olmconsole restored" in outcome.message
    assert [content_of(repair.cluster.get(key)) for key in (CRD, SETTINGS)] == kept
    assert leftovers(repair.cluster) == []


def test_without_another_approver_the_same_rollback_keeps_both(repair):
    kept = with_settings_and_a_new_field(repair)
    assert repair.pursue(RollbackGoal(APP)).ok
    assert [content_of(repair.cluster.get(key)) for key in (CRD, SETTINGS)] == kept


def test_a_rollback_whose_crd_changes_before_it_ends_is_not_verified(repair):
    with_settings_and_a_new_field(repair)

    def apply_the_old_crd(update):
        if update.text == "Verifying":
            repair.admin.cluster.patch(CRD, {"spec": repair.admin.bundles("app")[0].crd()["spec"]})

    outcome = repair.repairs.run(repair.repairs.propose_goal(RollbackGoal(APP))).execute(apply_the_old_crd)
    assert (outcome.ending, "may have lost fields" in outcome.message) == ("not-cured", True)


@pytest.mark.parametrize(
    ("action", "package", "refused"), [("Enforce", "app", True), ("inform", "app", False), ("enforce", "other", False)]
)
def test_an_enforced_operator_policy_refuses_a_reinstall(repair, action, package, refused):
    installed(repair)
    group, admin = "policy.open-cluster-management.io", repair.admin
    served = [{"name": "v1beta1", "served": True, "storage": True}]
    named = {"kind": "OperatorPolicy", "plural": "operatorpolicies"}
    admin.ensure(
        manifest(kinds.CRD, "", f"operatorpolicies.{group}", spec={"group": group, "names": named, "versions": served})
    )
    spec = {"remediationAction": action, "subscription": {"name": package, "namespace": HOME}}
    metadata = {"name": "install-app", "namespace": HOME}
    admin.cluster.create(
        {"apiVersion": f"{group}/v1beta1", "kind": "OperatorPolicy", "metadata": metadata, "spec": spec}
    )
    admin.cluster.patch(APP, {"metadata": {"labels": {f"operatorpolicy.{group}/managed": ""}}})
    proposal = repair.repairs.propose_goal(DanceGoal(APP))
    assert ("OperatorPolicy team-a/install-app is enforced" in proposal.refusal, proposal.refused) == (refused, refused)


def test_so_does_one_that_cannot_be_read(repair):
    installed(repair)
    repair.admin.cluster.patch(
        APP, {"metadata": {"labels": {"operatorpolicy.policy.open-cluster-management.io/managed": ""}}}
    )
    assert "permission to list operatorpolicies" in refusal(repair.repairs.propose_goal(DanceGoal(APP)))


@pytest.mark.parametrize(("renamed", "at_risk"), [("app-manager", True), ("", False)])
def test_an_upgrade_asks_about_a_claim_that_olm_would_delete_with_the_old_deployment(repair, renamed, at_risk):
    waiting(repair, deployment_name=renamed)
    repair.admin.ensure(
        manifest(
            kinds.CRD,
            "",
            "statefulsets.apps",
            spec={
                "group": "apps",
                "names": {"kind": "StatefulSet", "plural": "statefulsets"},
                "versions": [{"name": "v1", "served": True}],
            },
        )
    )
    data = UserData(repair.admin)
    claim = data.add("PersistentVolumeClaim", HOME, data.add("StatefulSet", HOME, repair.cluster.get(DEPLOYMENT)))
    proposal = repair.repairs.propose_goal(UpgradeGoal(APP, gate=GATE))
    assert [f"would delete {key_of(claim)}" in risk for risk in proposal.risks] == [True] * at_risk


def test_nor_is_one_that_appears_after_the_plan_was_confirmed_lost(repair):
    waiting(repair, deployment_name="app-manager")
    proposal, data = repair.repairs.propose_goal(UpgradeGoal(APP, gate=GATE)), UserData(repair.admin)
    data.add("PersistentVolumeClaim", HOME, repair.cluster.get(DEPLOYMENT))
    assert repair.execute(proposal).ending == "refused"
    repair.admin.pause(60)
    assert data.lost() == []


def test_custom_resources_that_cannot_be_listed_refuse_an_upgrade_that_drops_a_deployment(server_repair):
    waiting(server_repair, deployment_name="app-manager")
    said = refusal(server_repair.repairs.propose_goal(UpgradeGoal(APP, gate=GATE)))
    assert "permission to get and list things.app.example in namespace team-a." in said


@pytest.mark.parametrize("neighbour_waits", [True, False])
def test_no_bundled_secret_reaches_the_backup_or_the_journal(repair, neighbour_waits):
    password = base64.b64encode(b"hunter2-hunter2").decode()

    def package(name):
        secret = (manifest(kinds.SECRET, "", f"{name}-login", data={"password": password}),)
        return tuple(
            DemoBundle(name, version, name, f"Thing.{name}.example", objects=secret) for version in ("1.0.0", "2.0.0")
        )

    admin, keys = repair.admin, [APP._replace(name="other"), APP] if neighbour_waits else [APP]
    admin.publish(CatalogImage("ours", (package("app"), package("other")), inline=True))
    for key in keys:
        admin.install(key.name, HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    for key in keys:
        admin.wait_for(key, "status.currentCSV", admin.switch(key, "stable").name)
    assert password in json.dumps(admin.cluster.list(kinds.INSTALL_PLAN, HOME))

    journal = repair.pursue(UninstallGoal(APP)).journal

    assert journal.status == "cured"
    assert [path.name for path in journal.folder.iterdir() if password in path.read_text()] == []
    assert admin.cluster.get(Key(kinds.SECRET, HOME, "app-login"))
