"""Hop by hop: it stops at the target, at the first bad hop, and never takes a neighbour along."""

from dataclasses import replace

import pytest

from console.demo.bundle import DemoBundle
from console.demo.controllers.subscriptions import SubscriptionResolver
from console.demo.registry import CatalogImage
from console.engine.refusal import NothingToDo
from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.operations.goals import ApproveGoal, HealthGate, UpgradeGoal
from console.operations.resync import RESYNCED_AT
from tests.remedies.fixture import refusal

HOME = "team-a"
ALPHA, BETA = (Key(kinds.SUBSCRIPTION, HOME, name) for name in ("alpha", "beta"))
GATE = HealthGate(stable_for=8)


def publish(admin, **changed):
    """Each has 1.0.0 to 5.0.0. `alpha3={...}` changes that bundle."""
    packages = tuple(
        tuple(
            replace(
                DemoBundle(name, f"{major}.0.0", name, f"Thing.{name}.example"), **changed.get(f"{name}{major}", {})
            )
            for major in range(1, 6)
        )
        for name in ("alpha", "beta")
    )
    admin.publish(CatalogImage("ours", packages, inline=False))


def held_at_first(admin, *keys, **changed):
    """They reach for their next versions together, so one plan has them all."""
    publish(admin, **changed)
    for key in keys:
        admin.install(key.name, HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    for key in keys:
        admin.switch(key, "stable")
    for key in keys:
        admin.wait_for(key, "status.currentCSV", f"{key.name}.v2.0.0")
    admin.pause(2)


def hops(repair, key=ALPHA, gate=GATE, **options):
    """The outcomes of the run's plans, and its last word."""
    try:
        proposal = repair.repairs.propose_goal(UpgradeGoal(key, gate=gate, **options))
    except NothingToDo as arrival:
        return [], str(arrival)
    if proposal.refused:
        return [], refusal(proposal)
    outcomes = [repair.execute(proposal)]
    while outcomes[-1].following:
        outcomes.append(repair.execute(outcomes[-1].following))
    return outcomes, " ".join((outcomes[-1].message, *outcomes[-1].notices))


def csvs(repair):
    repair.admin.pause(10)
    return {csv["metadata"]["name"]: csv["status"]["phase"] for csv in repair.cluster.list(kinds.CSV, HOME)}


def plan_of(repair, key):
    return Key(kinds.INSTALL_PLAN, HOME, repair.admin.read(key, "status.installPlanRef.name"))


@pytest.mark.parametrize(("to", "major"), [("", 2), ("4.0.0", 4), ("v4.0.0", 4), ("alpha.v5.0.0", 5), ("1.0.0", 1)])
def test_it_stops_at_its_target(repair, to, major):
    held_at_first(repair.admin, ALPHA)
    outcomes, said = hops(repair, to=to)
    assert (len(outcomes), f"is at {major}.0.0" in said) == (major - 1, True)
    assert csvs(repair) == {f"alpha.v{major}.0.0": "Succeeded"}


def test_an_automatic_subscription_is_held_before_its_channel_changes(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0")
    _, said = hops(repair, to="3.0.0", channel="stable")
    assert csvs(repair) == {"alpha.v3.0.0": "Succeeded"}
    assert "set alpha --approval Automatic" in said


def test_it_stops_when_gitops_takes_the_hold_back(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0")
    repair.cluster.patch(ALPHA, {"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "apps"}}})
    first = repair.repairs.propose_goal(UpgradeGoal(ALPHA, channel="stable", gate=GATE))
    assert any("Argo CD" in warning for warning in first.plan.warnings)
    outcome = repair.execute(first)
    repair.cluster.patch(ALPHA, {"spec": {"channel": "stable-1.0.0"}})
    assert "has reverted the channel or the approval" in refusal(repair.repairs.propose_resume(outcome.journal))


def test_it_stops_at_the_first_bad_hop_and_offers_the_rollback(repair):
    held_at_first(repair.admin, ALPHA, alpha3={"crashes": True})

    outcomes, _ = hops(repair, to="5.0.0")

    assert [outcome.ending for outcome in outcomes] == ["cured", "not-cured"]
    assert outcomes[-1].commands[0].startswith(f"olmconsole rollback alpha -n {HOME}")
    for target in ("5.0.0", "3.0.0"):
        again, said = hops(repair, to=target)
        assert (again, "is not healthy" in said) == ([], True), said
    assert "alpha.v4.0.0" not in csvs(repair)


def test_a_version_that_breaks_after_it_has_succeeded_fails_the_gate(repair):
    held_at_first(repair.admin, ALPHA)
    broken = []

    def crash(update):
        if "to be healthy: confirming that this lasts" in update.text and update.waited > 20 and not broken:
            broken.append(repair.admin.pod(HOME, "name=alpha"))
            repair.admin.break_pod(broken[0])

    outcome = repair.repairs.run(repair.repairs.propose_goal(UpgradeGoal(ALPHA, gate=HealthGate(60)))).execute(crash)
    assert (len(broken), outcome.ending) == (1, "not-cured")


def test_without_the_catalog_a_hop_that_seems_to_pass_the_target_is_not_approved(repair):
    held_at_first(repair.admin, ALPHA, alpha2={"csv_patch": {"spec": {"version": "3.5.0"}}})
    assert not repair.repairs.propose_goal(UpgradeGoal(ALPHA, "3.0.0")).refused  # The edges lead on to it.
    repair.session.source.catalogs = None
    outcomes, said = hops(repair, to="3.0.0")
    assert (outcomes, "skips 3.0.0" in said, list(csvs(repair))) == ([], True, ["alpha.v1.0.0"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"to": "9.0.0"}, "Newer versions in this channel: 2.0.0, 3.0.0, 4.0.0 and 5.0.0."),
        ({"to": "latest"}, "does not contain latest"),
        ({"to": "0.9.0"}, "olmconsole rollback alpha"),
        ({"channel": "fast"}, "has no channel fast"),
    ],
)
def test_a_target_that_cannot_be_reached_is_refused_before_any_write(repair, options, words):
    held_at_first(repair.admin, ALPHA)
    outcomes, said = hops(repair, **options)
    assert (outcomes, words in said) == ([], True)


def test_a_predicted_failure_is_approved_only_when_told_to(repair):
    held_at_first(repair.admin, ALPHA, alpha2={"modes": ("AllNamespaces",)})
    outcomes, said = hops(repair)
    assert (outcomes, "is predicted to fail" in said) == ([], True)
    (outcome,), _ = hops(repair, gate=HealthGate(8, ignore_blockers=True))
    assert outcome.ending == "not-cured"


def test_a_changed_selector_is_worked_round(repair):
    held_at_first(repair.admin, ALPHA, alpha2={"selector_label": "app"})
    hops(repair)
    assert csvs(repair) == {"alpha.v2.0.0": "Succeeded"}


def test_a_neighbour_is_held_back_and_can_be_upgraded_afterwards(any_repair):
    repair = any_repair
    held_at_first(repair.admin, BETA, ALPHA)
    assert len(repair.cluster.get(plan_of(repair, ALPHA))["spec"]["clusterServiceVersionNames"]) == 2

    assert "is at 3.0.0" in hops(repair, to="3.0.0")[1]
    assert csvs(repair) == {"alpha.v3.0.0": "Succeeded", "beta.v1.0.0": "Succeeded"}
    waiting = [plan["spec"] for plan in repair.cluster.list(kinds.INSTALL_PLAN, HOME) if not plan["spec"]["approved"]]
    assert {csv for spec in waiting for csv in spec["clusterServiceVersionNames"]} == {"alpha.v4.0.0", "beta.v2.0.0"}

    assert "is at 2.0.0" in hops(repair, BETA)[1]
    assert csvs(repair) == {"alpha.v3.0.0": "Succeeded", "beta.v2.0.0": "Succeeded"}


def test_a_neighbour_that_it_depends_on_is_not_held_back_but_approved_with_it(repair):
    required = [{"name": "things.beta.example", "version": "v1", "kind": "Thing"}]
    needs_beta = {"csv_patch": {"spec": {"customresourcedefinitions": {"required": required}}}}
    held_at_first(repair.admin, BETA, ALPHA, alpha2=needs_beta)
    plan = plan_of(repair, ALPHA)

    outcomes, said = hops(repair)
    assert (outcomes, "alpha.v2.0.0 depends on beta.v2.0.0" in said, f"approve {plan.name}" in said) == ([], True, True)

    assert repair.execute(repair.repairs.propose_goal(ApproveGoal(plan, GATE))).ok
    assert csvs(repair) == {"alpha.v2.0.0": "Succeeded", "beta.v2.0.0": "Succeeded"}


def test_a_plan_that_has_been_overtaken_is_not_approved(repair):
    held_at_first(repair.admin, ALPHA)
    document = repair.cluster.get(plan_of(repair, ALPHA))
    hops(repair, to="3.0.0")
    old = Key(kinds.INSTALL_PLAN, HOME, "install-old")
    repair.cluster.create(document | {"metadata": {"name": old.name, "namespace": HOME}})
    repair.cluster.patch(old, {"status": document["status"]}, status=True)
    assert "is out of date" in refusal(repair.repairs.propose_goal(ApproveGoal(old, GATE)))


@pytest.fixture
def stalling_olm(repair, monkeypatch):
    """As a busy OLM does, it resolves again after a failure only when a Subscription is written to."""
    sync, when_resolved = SubscriptionResolver.reconcile, {}

    def stalling(self, namespace):
        documents = repair.admin.cluster.list(kinds.SUBSCRIPTION, namespace)
        resyncs = [document["metadata"].get("annotations", {}).get(RESYNCED_AT) for document in documents]
        if not any(parse_record(document).raised("ResolutionFailed") for document in documents):
            when_resolved[namespace] = resyncs
        elif resyncs == when_resolved[namespace]:
            return
        sync(self, namespace)

    monkeypatch.setattr(SubscriptionResolver, "reconcile", stalling)


def test_a_failure_left_over_from_a_hop_is_cleared_by_a_resync_also_at_the_end(repair, stalling_olm):
    held_at_first(repair.admin, BETA, ALPHA)
    outcomes, said = hops(repair, to="3.0.0")
    assert (len(outcomes), "is at 3.0.0" in said) == (2, True), said
    (journal,) = repair.repairs.journals()
    assert [plan.stage for plan in journal.verified_plans] == ["hop", "resync", "hop", "resync"]
    repair.admin.wait_for(BETA, "status.currentCSV", "beta.v2.0.0")


def test_so_is_one_left_over_from_an_approval_by_hand(repair, stalling_olm):
    held_at_first(repair.admin, BETA, ALPHA)
    repair.cluster.patch(plan_of(repair, ALPHA), {"spec": {"approved": True}})
    repair.admin.wait_for(BETA, "status.installedCSV", "beta.v2.0.0")
    repair.admin.pause(30)
    assert "is at 3.0.0" in hops(repair, BETA)[1]
