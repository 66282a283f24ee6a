from console.model import kinds
from console.model.kinds import Key

ETCD = Key(kinds.SUBSCRIPTION, "databases", "etcd")


def test_all_that_the_plan_installs_is_shown_and_then_installed(any_repair):
    any_repair.admin.run_scenario("approval-pending")

    plan = any_repair.fix("approval-pending")

    steps = any_repair.admin.cluster.get(plan.subject)["status"]["plan"]
    assert len(steps) > 3
    assert all(step["resource"]["name"] in plan.summary for step in steps)
    assert any_repair.admin.installed(ETCD).name == "etcdoperator.v1.0.0"


def test_the_plan_for_the_version_after_is_left_waiting_and_is_no_failure(repair):
    repair.admin.install("etcd", "databases", installPlanApproval="Manual", startingCSV="etcdoperator.v0.9.2")

    plan = repair.fix("approval-pending")

    assert "etcdoperator.v0.9.4, in place of etcdoperator.v0.9.2" in plan.summary
    repair.session.watch_for(60)
    assert "etcdoperator.v1.0.0" in repair.finding("approval-pending").message
    assert repair.admin.read(ETCD, "status.installedCSV") == "etcdoperator.v0.9.4"


def test_a_plan_that_someone_else_has_approved_is_left_alone(repair):
    repair.admin.run_scenario("approval-pending")
    finding = repair.finding("approval-pending")
    repair.admin.cluster.patch(repair.propose(finding.code).plan.subject, {"spec": {"approved": True}})
    assert "does not wait for approval" in repair.refusal(finding)
