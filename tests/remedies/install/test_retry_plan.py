from console.demo.documents import manifest
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import in_memory, uids

ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")
CSV = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0")


def test_the_same_plan_goes_on_and_the_operator_installs(any_clinic):
    any_clinic.stage.play("installplan-failed")
    plans = uids(any_clinic, kinds.INSTALL_PLAN)

    any_clinic.cure("installplan-failed", "retry-plan")

    assert any_clinic.stage.installed(ETCD) == CSV
    assert uids(any_clinic, kinds.INSTALL_PLAN) == plans


def test_a_retry_that_meets_the_same_obstacle_is_not_called_a_cure():
    clinic = in_memory("installplan-failed")
    proposal = clinic.propose("installplan-failed", "retry-plan")
    steps = clinic.stage.cluster.get(proposal.plan.subject)["status"]["plan"]
    name = next(step["resource"]["name"] for step in steps if step["resource"]["kind"] == kinds.ROLE_BINDING)
    role = {"apiGroup": kinds.RBAC_GROUP, "kind": kinds.ROLE, "name": "legacy"}
    clinic.stage.ensure(manifest(kinds.ROLE_BINDING, "etcd", name, roleRef=role))

    outcome = clinic.carry_out(proposal)

    assert not outcome.ok
    assert "Failed" in outcome.message


def test_a_plan_whose_csv_was_deleted_calls_for_the_dance():
    clinic = in_memory("installplan-failed")
    finding = clinic.finding("installplan-failed")
    clinic.stage.delete(CSV)
    assert "dance" in clinic.refusal(finding, "retry-plan")
