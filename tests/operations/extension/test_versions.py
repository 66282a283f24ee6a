"""Upgrades and rollbacks of a ClusterExtension."""

from dataclasses import replace

import pytest

from console.demo.documents import merged
from console.demo.registry import CatalogImage
from console.demo.scenarios.extensions import CATALOG, pin
from console.engine import lease
from console.engine.refusal import NothingToDo
from console.engine.steps import set_version
from console.engine.updates import Ending
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.operations.goals import DanceGoal, HealthGate, RollbackGoal, UpgradeGoal
from console.preview.result import BlockerKind
from tests.operations.extension.extensions import CRD, GATE, KEDA, checks_are_on, installed, record, resource
from tests.remedies.fixture import refusal

SKIPPING = UpgradeGoal(KEDA, "2.16.0", gate=GATE, skip_crd_preflight=True)
FIRST = CATALOG.packages[0][0]
OTHER_CRD = replace(FIRST, api="Trigger.keda.example").crd()
# The second version has one more CRD than the first and the third.
WITH_TWO_CRDS = CatalogImage(
    "extensions",
    ((FIRST, replace(FIRST, version="2.14.0", objects=(OTHER_CRD,)), replace(FIRST, version="2.15.0")),),
    inline=False,
)


def trigger(repair):
    document = repair.admin.custom_document("keda", "keda", "nightly") | {"kind": "Trigger"}
    return repair.admin.cluster.create(document)


def killed_while_the_checks_are_off(repair, goal, monkeypatch):
    """Runs the goal's first plan, and stops it the way that SIGKILL would: with nothing restored."""

    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(set_version, "until_applied", die)
        patched.setattr(set_version, "_restore", lambda *_: None)
        outcome = repair.execute(repair.repairs.propose_goal(goal))
    assert outcome.ending is Ending.STOPPED and not checks_are_on(repair)
    return repair.repairs.unfinished()[0]


def test_an_upgrade_moves_the_pin_one_hop_at_a_time_and_stops_at_its_target(any_repair):
    installed(any_repair, "2.13.0")

    outcome = any_repair.pursue(UpgradeGoal(KEDA, "2.15.0", gate=GATE))

    assert outcome.ok, outcome.message
    assert [attempt.plan.steps[0].version for attempt in outcome.journal.attempts] == ["2.14.0", "2.15.0"]
    assert (record(any_repair).version_range, record(any_repair).installed_version) == ("2.15.0", "2.15.0")


def test_without_a_target_it_takes_one_hop_and_at_the_head_it_has_nothing_to_do(repair):
    installed(repair, "0.14.0", "external-dns")
    key = KEDA._replace(name="external-dns")

    assert repair.pursue(UpgradeGoal(key, gate=GATE)).ok and record(repair, key).installed_version == "0.15.0"
    assert repair.pursue(UpgradeGoal(key, gate=GATE)).ok
    with pytest.raises(NothingToDo, match="It is up to date"):
        repair.repairs.propose_goal(UpgradeGoal(key))


def test_a_pin_that_is_several_hops_ahead_is_reached(repair):
    key = installed(repair, "0.13.0", "external-dns")
    pin(repair.admin, key, "0.16.0")
    repair.finding("extension-not-installed")

    assert repair.pursue(UpgradeGoal(key, "0.16.0", gate=GATE)).ok
    assert not repair.errors()


@pytest.mark.parametrize(("to", "says"), [("9.0.0", "no version 9.0.0"), ("2.13.0", "rollback clusterextension/keda")])
def test_a_version_that_no_edge_leads_to_is_refused(repair, to, says):
    installed(repair, "2.14.0")
    assert says in refusal(repair.repairs.propose_goal(UpgradeGoal(KEDA, to)))


def test_a_hop_that_the_preflight_would_refuse_stops_the_run_before_its_first_write(repair):
    installed(repair, "2.13.0")
    resource(repair, target="web")

    proposal = repair.repairs.propose_goal(UpgradeGoal(KEDA, "2.16.0"))

    assert [[blocker.kind for blocker in hop.blockers] for hop in proposal.preview.hops] == [
        [],
        [],
        [BlockerKind.CRD_PREFLIGHT],
    ]
    assert "spec.cooldown of v1 is removed" in refusal(proposal) and "No resource" in refusal(proposal)
    assert "upgrade clusterextension/keda --to 2.15.0" in refusal(proposal)


def test_the_preflight_is_off_only_for_the_hop_that_needs_it(any_repair):
    installed(any_repair, "2.14.0")
    any_repair.session.source.dynamic.list = lambda *_: iter(())  # The roles in deploy/ list no custom resource.

    outcome = any_repair.pursue(SKIPPING)

    assert outcome.ok, outcome.message
    assert [attempt.plan.steps[0].overrides for attempt in outcome.journal.attempts] == [(), ("crdUpgradeSafety",)]
    assert record(any_repair).installed_version == "2.16.0" and checks_are_on(any_repair)
    assert "install" not in any_repair.admin.cluster.get(KEDA)["spec"]


def test_skipping_the_preflight_does_not_accept_the_loss_of_a_field(repair):
    installed(repair, "2.15.0")
    resource(repair, cooldown="5m")

    assert "keda/main loses spec.cooldown" in refusal(repair.repairs.propose_goal(SKIPPING))
    regardless = repair.repairs.propose_goal(UpgradeGoal(KEDA, gate=HealthGate(1, True), skip_crd_preflight=True))
    assert "keda/main loses spec.cooldown" in regardless.risks[0]


def test_a_field_that_is_set_after_the_plan_was_made_stops_the_write(repair):
    installed(repair, "2.15.0")
    proposal = repair.repairs.propose_goal(SKIPPING)
    resource(repair, cooldown="5m")

    outcome = repair.execute(proposal)

    assert outcome.ending is Ending.REFUSED and "loses spec.cooldown" in outcome.message
    assert record(repair).version_range == "2.15.0"


def test_resources_that_cannot_be_listed_are_a_refusal(repair, monkeypatch):
    installed(repair, "2.15.0")

    def forbidden(resource, namespace=""):
        raise ApiError(403, "Forbidden", f"cannot list {resource.plural}")

    monkeypatch.setattr(repair.session.source.dynamic, "list", forbidden)
    assert "permission to list the operator's custom resources" in refusal(repair.repairs.propose_goal(SKIPPING))


def test_a_bundle_that_cannot_be_read_may_not_put_a_crd_at_risk(repair):
    installed(repair, "2.13.0")
    repair.admin.registry.withheld.add(CATALOG.packages[0][1].bundle_image)

    proposal = repair.repairs.propose_goal(UpgradeGoal(KEDA, gate=HealthGate(1, True)))

    assert f"would delete or prune the resources of {CRD.name}" in refusal(proposal)


def test_an_interrupt_restores_the_preflight(repair, monkeypatch):
    installed(repair, "2.15.0")

    def interrupt(*_):
        assert record(repair).skips_crd_preflight
        raise KeyboardInterrupt

    monkeypatch.setattr(set_version, "until_applied", interrupt)
    assert repair.execute(repair.repairs.propose_goal(SKIPPING)).ending is Ending.STOPPED
    assert checks_are_on(repair)


@pytest.mark.parametrize(("then", "ends_at"), [("propose_resume", "2.16.0"), ("propose_undo", "2.15.0")])
def test_after_a_kill_resume_and_undo_restore_the_preflight(repair, monkeypatch, then, ends_at):
    installed(repair, "2.15.0")
    journal = killed_while_the_checks_are_off(repair, SKIPPING, monkeypatch)

    outcome = repair.execute(getattr(repair.repairs, then)(journal))

    assert outcome.ok, outcome.message
    assert checks_are_on(repair) and record(repair).version_range == record(repair).installed_version == ends_at


def test_a_check_that_a_kill_left_off_is_a_finding_and_another_machine_restores_it(repair, monkeypatch, tmp_path):
    installed(repair, "2.15.0")
    killed_while_the_checks_are_off(repair, SKIPPING, monkeypatch)
    assert "The CRD preflight is off" in repair.finding("extension-run-unfinished").message
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(repair.repairs, "unfinished", list)

    assert repair.pursue(UpgradeGoal(KEDA, "2.16.0", gate=GATE)).ok
    assert checks_are_on(repair) and not repair.active()


def test_a_failed_hop_gives_its_cause_and_is_undone(repair):
    installed(repair, "2.15.0")

    outcome = repair.pursue(UpgradeGoal(KEDA, gate=HealthGate(1, ignore_blockers=True)))

    assert outcome.ending is Ending.FAILED and "preflight refuses" in outcome.message
    assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok
    assert record(repair).version_range == "2.15.0"


def test_a_version_that_crashes_fails_the_gate_and_is_rolled_back(repair):
    key = installed(repair, "1.0.0", "reloader")

    outcome = repair.pursue(UpgradeGoal(key, gate=GATE))

    assert outcome.ending is Ending.FAILED and "crashes" in outcome.message
    assert any("rollback clusterextension/reloader" in command for command in outcome.commands)
    assert "is not healthy" in refusal(repair.repairs.propose_goal(UpgradeGoal(key, "1.1.0")))
    assert repair.pursue(RollbackGoal(key)).ok
    assert record(repair, key).installed_version == "1.0.0" and not repair.errors()


def test_a_pin_that_gitops_reverts_fails_the_hop(repair):
    installed(repair, "2.13.0")
    proposal = repair.repairs.propose_goal(UpgradeGoal(KEDA, gate=GATE))

    def revert(update):
        if update.text == "Verifying":
            pin(repair.admin, KEDA, "2.13.0")

    outcome = repair.repairs.run(proposal).execute(revert)

    assert outcome.ending is Ending.FAILED and "Something has changed the version" in outcome.message


def test_the_run_holds_a_lease_in_the_install_namespace(any_repair):
    installed(any_repair, "2.13.0")
    other = lease.Lease(any_repair.admin.cluster, any_repair.session.source.clock, "keda", "someone else")
    other.take()

    assert "someone else" in refusal(any_repair.repairs.propose_goal(UpgradeGoal(KEDA)))


def test_a_rollback_keeps_each_resource_and_can_be_undone(repair):
    installed(repair, "2.14.0")
    before = resource(repair, target="web")

    proposal = repair.repairs.propose_goal(RollbackGoal(KEDA))
    outcome = repair.execute(proposal)

    assert outcome.ok and "Turn it off for this one change?" in proposal.questions[0]
    assert record(repair).installed_version == "2.13.0" and checks_are_on(repair)
    assert repair.admin.custom_resources("keda") == [before]
    assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok
    assert record(repair).installed_version == "2.14.0" and checks_are_on(repair)


def test_a_rollback_is_undone_where_the_preflight_refuses_only_the_way_forward(repair):
    installed(repair, "2.16.0")
    outcome = repair.pursue(RollbackGoal(KEDA))

    assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok
    assert record(repair).installed_version == "2.16.0" and checks_are_on(repair)


def test_a_rollback_leaves_the_preflight_on_where_the_crds_are_the_same(any_repair):
    installed(any_repair, "2.15.0")

    outcome = any_repair.pursue(RollbackGoal(KEDA))

    assert outcome.ok, outcome.message
    assert outcome.journal.plan.steps[0].overrides == ("upgradeConstraintPolicy",)
    assert record(any_repair).installed_version == "2.14.0" and checks_are_on(any_repair)


def test_a_rollback_that_would_prune_a_field_is_refused(repair):
    installed(repair, "2.14.0")
    resource(repair, fallback="2")
    assert "keda/main loses spec.fallback" in refusal(repair.repairs.propose_goal(RollbackGoal(KEDA)))


def test_a_rollback_that_would_strand_a_resource_is_refused(repair):
    (version,) = FIRST.crd_patch["spec"]["versions"]
    strict = merged(version, {"schema": {"openAPIV3Schema": {"properties": {"spec": {"required": ["target"]}}}}})
    versions = (replace(FIRST, crd_patch={"spec": {"versions": [strict]}}), replace(FIRST, version="2.14.0"))
    installed(repair, "2.14.0", catalog=CatalogImage("extensions", (versions,), inline=False))
    resource(repair, cooldown="5m")

    assert "the older schema rejects" in refusal(repair.repairs.propose_goal(RollbackGoal(KEDA)))


@pytest.mark.parametrize("goal", [RollbackGoal(KEDA), UpgradeGoal(KEDA, gate=GATE)], ids=["rollback", "upgrade"])
def test_a_crd_is_not_deleted_with_its_resources(repair, goal):
    installed(repair, "2.14.0", catalog=WITH_TWO_CRDS)
    assert repair.repairs.propose_goal(goal).runnable
    trigger(repair)

    assert "would delete that CRD and its 1 resource: keda/nightly" in refusal(repair.repairs.propose_goal(goal))

    other = Key(kinds.CRD, "", "triggers.keda.example")
    repair.admin.cluster.patch(other, {"metadata": {"annotations": {"helm.sh/resource-policy": "keep"}}})
    assert repair.pursue(goal).ok and repair.admin.cluster.get(other)


def test_a_deployment_that_is_dropped_does_not_take_a_volume_claim_unasked(repair):
    versions = (FIRST, replace(FIRST, version="2.14.0", deployment_name="keda-manager"))
    installed(repair, "2.13.0", catalog=CatalogImage("extensions", (versions,), inline=False))
    owner = repair.admin.cluster.get(Key(kinds.DEPLOYMENT, "keda", "keda"))["metadata"]
    reference = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "keda", "uid": owner["uid"]}
    metadata = {"name": "data", "namespace": "keda", "ownerReferences": [reference]}
    repair.admin.cluster.create({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": metadata})

    assert "PersistentVolumeClaim keda/data would be deleted" in repair.repairs.propose_goal(UpgradeGoal(KEDA)).risks[0]


def test_an_operation_of_olm_v0_is_refused(repair):
    installed(repair, "2.13.0")
    assert "belongs to OLM v1" in refusal(repair.repairs.propose_goal(DanceGoal(KEDA)))
