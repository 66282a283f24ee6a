"""A run is verified only by evidence: a finding that merely vanished is none."""

from msgspec import structs

from console.checks.registry import all_checks
from console.engine.plan import Plan
from console.engine.steps import Patch, Wait
from console.model import kinds
from console.model.events import Covered, Read
from console.remedies.registry import all_remedies
from tests.engine.test_steps import proposal
from tests.remedies.fixture import in_memory, refusal


def doing_nothing(monkeypatch, name, **fields):
    """The remedy's plan keeps all but its steps."""
    remedy = all_remedies()[name]

    def plan(case):
        return structs.replace(remedy.plan(case), steps=(Wait((), why="nothing"),), **fields)

    monkeypatch.setitem(all_remedies(), name, structs.replace(remedy, plan=plan))


def test_a_check_that_crashes_verifies_nothing(monkeypatch):
    check, crashing = all_checks()["replaces-cycle"], []

    def diagnose(*arguments):
        if crashing:
            raise KeyError("a bug")
        return check.diagnose(*arguments)

    monkeypatch.setitem(all_checks(), check.code, structs.replace(check, diagnose=diagnose))
    repair = in_memory(check.code)
    planned = repair.propose(check.code)
    crashing.append(True)

    outcome = repair.execute(planned)

    assert (outcome.ok, outcome.ending, "a bug" in outcome.message) == (False, "not-verified", True)
    assert not outcome.journal.unfinished


def test_a_kind_that_can_no_longer_be_read_verifies_nothing():
    repair = in_memory("replaces-cycle")

    def forbid(update):
        if update.text == "Verifying":
            repair.session.receive(Covered(repair.admin.clock.now(), kinds.CSV, None, Read.FORBIDDEN))

    outcome = repair.repairs.run(repair.propose("replaces-cycle")).execute(forbid)

    assert (outcome.ending, f"can no longer read {kinds.CSV}" in outcome.message) == ("not-verified", True)


def test_a_remedy_cannot_put_another_id_in_place_of_its_findings(monkeypatch):
    doing_nothing(monkeypatch, "break-cycle", fixes=("00000000",))
    repair = in_memory("replaces-cycle")
    outcome = repair.execute(repair.propose("replaces-cycle"))
    assert (outcome.ending, "replaces-cycle" in outcome.message) == ("not-cured", True)


def test_an_approval_that_did_not_happen_is_not_verified_as_one():
    repair = in_memory("approval-pending")
    (plan,) = (ref for ref in repair.finding("approval-pending").related if ref.key.kind == kinds.INSTALL_PLAN)
    proposed = repair.propose("approval-pending", choice=plan.key.name)
    outcome = repair.execute(structs.replace(proposed, plan=structs.replace(proposed.plan, steps=())))
    assert (outcome.ending, "etcdoperator.v1.0.0 does not exist" in outcome.message) == ("not-cured", True)


def test_an_upgrade_whose_image_cannot_be_pulled_has_failed(repair):
    repair.admin.install("etcd", "databases", installPlanApproval="Manual", startingCSV="etcdoperator.v0.9.2")
    repair.admin.registry.withheld.add(repair.admin.bundles("etcd")[1].image)
    (plan,) = (ref for ref in repair.finding("approval-pending").related if ref.key.kind == kinds.INSTALL_PLAN)
    began = repair.admin.clock.now()

    outcome = repair.execute(repair.propose("approval-pending", choice=plan.key.name))

    assert (outcome.ending, "cannot pull its image" in outcome.message) == ("not-cured", True)
    assert repair.admin.clock.now() - began < 60
    assert not outcome.undoable
    assert "cannot be undone" in refusal(repair.repairs.propose_undo(outcome.journal))


def test_undoing_a_change_does_not_pass_for_undoing_the_upgrade_that_followed(repair):
    repair.admin.install("etcd", "team-a", channel="stable-0.9.2")
    key = kinds.Key(kinds.SUBSCRIPTION, "team-a", "etcd")
    plan = Plan(summary="", steps=(Patch.of(repair.cluster.get(key), {"spec": {"channel": "stable"}}, ""),))
    journal = repair.execute(repair.propose_plan(plan, key)).journal
    repair.admin.wait_for(key, "status.installedCSV", "etcdoperator.v1.0.0")

    outcome = repair.execute(repair.repairs.propose_undo(journal))

    assert (outcome.ending, "v0.9.2 to etcdoperator.v1.0.0" in outcome.message) == (
        "not-undone",
        True,
    )


def test_an_operator_that_is_still_starting_when_the_time_is_up_has_not_failed(repair):
    repair.admin.install("etcd", "team-a", channel="stable-0.9.2")
    key = kinds.Key(kinds.SUBSCRIPTION, "team-a", "etcd")
    slow = repair.admin.switch(key, "stable-0.9.4")
    repair.admin.wait_for(slow, "status.phase", "Installing")
    plan = Plan(summary="", steps=(), verify_timeout=1, upgraded=(key,))

    outcome = repair.execute(repair.propose_plan(plan, key))

    assert (outcome.ending, outcome.rollbacks) == ("not-verified", ())
    repair.admin.wait_for(slow, "status.phase", "Succeeded")
    assert repair.execute(repair.repairs.propose_resume(outcome.journal)).ending == "cured"


def test_a_plan_of_format_1_is_verified_by_the_objects_that_it_calls_healthy(repair):
    csv = repair.admin.install("etcd", "team-a")
    made = proposal(repair, Wait((), why="nothing"))
    healthy = (csv, kinds.Key(kinds.DEPLOYMENT, "team-a", "etcd-operator"))
    assert repair.execute(structs.replace(made, plan=structs.replace(made.plan, healthy=healthy))).ok
