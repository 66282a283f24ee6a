from console.demo.documents import manifest
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory, uids

ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")
CSV = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0")


def test_the_same_plan_goes_on_and_the_operator_installs(any_repair):
    any_repair.admin.run_scenario("installplan-failed")
    plans = uids(any_repair, kinds.INSTALL_PLAN)

    any_repair.fix("installplan-failed", "retry-plan")

    assert any_repair.admin.installed(ETCD) == CSV
    assert uids(any_repair, kinds.INSTALL_PLAN) == plans


def test_a_retry_that_meets_the_same_obstacle_is_not_called_a_cure():
    repair = in_memory("installplan-failed")
    proposal = repair.propose("installplan-failed", "retry-plan")
    steps = repair.admin.cluster.get(proposal.plan.subject)["status"]["plan"]
    name = next(step["resource"]["name"] for step in steps if step["resource"]["kind"] == kinds.ROLE_BINDING)
    role = {"apiGroup": kinds.RBAC_GROUP, "kind": kinds.ROLE, "name": "legacy"}
    repair.admin.ensure(manifest(kinds.ROLE_BINDING, "etcd", name, roleRef=role))

    outcome = repair.execute(proposal)

    assert not outcome.ok
    assert f"{proposal.plan.subject} failed: " in outcome.message


def test_a_plan_whose_csv_was_deleted_calls_for_the_dance():
    repair = in_memory("installplan-failed")
    finding = repair.finding("installplan-failed")
    repair.admin.delete(CSV)
    assert "dance" in repair.refusal(finding, "retry-plan")
