from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import key_of
from console.reports.summary import fix_command

ETCD = Key(kinds.SUBSCRIPTION, "databases", "etcd")


def test_all_that_the_plan_installs_is_shown_and_then_installed(any_repair):
    any_repair.admin.run_scenario("approval-pending")

    proposal = any_repair.propose("approval-pending")

    assert [operator.new_csv for operator in proposal.preview.operators] == ["etcdoperator.v1.0.0"]
    assert any_repair.execute(proposal).ok
    assert any_repair.admin.installed(ETCD).name == "etcdoperator.v1.0.0"


def test_the_plan_for_the_version_after_is_left_waiting_and_is_no_failure(repair):
    repair.admin.install("etcd", "databases", installPlanApproval="Manual", startingCSV="etcdoperator.v0.9.2")

    plan = repair.fix("approval-pending")

    assert "which installs etcdoperator.v0.9.4" in plan.summary
    repair.session.watch_for(60)
    assert "etcdoperator.v1.0.0" in repair.finding("approval-pending").message
    assert repair.admin.read(ETCD, "status.installedCSV") == "etcdoperator.v0.9.4"


def test_a_plan_that_someone_else_has_approved_is_left_alone(repair):
    repair.admin.run_scenario("approval-pending")
    finding = repair.finding("approval-pending")
    repair.admin.cluster.patch(repair.propose(finding.code).plan.subject, {"spec": {"approved": True}})
    assert "is not waiting for approval" in repair.refusal(finding)


def test_no_command_approves_two_versions(repair):
    repair.admin.install("etcd", "databases", installPlanApproval="Manual", startingCSV="etcdoperator.v0.9.2")
    first = repair.finding("approval-pending")
    assert f"fix {first.id} --choose {first.facts.plan.name}" in fix_command(repair.session.snapshot(), first)

    repair.fix("approval-pending")

    repair.session.watch_for(60)
    second = repair.finding("approval-pending")
    assert second.id == first.id
    assert f"the InstallPlan that is waiting now is {second.facts.plan.name}" in repair.refusal(
        second, choice=first.facts.plan.name
    )
    assert list(repair.options("approval-pending")) == [second.facts.plan.name]
    repair.fix("approval-pending", choice=second.facts.plan.name)


def test_a_plan_whose_unpacked_bundle_is_gone_is_not_approved_to_fail(repair):
    admin = repair.admin
    admin.install(
        "postgres-operator", "databases", installPlanApproval="Manual", startingCSV="postgres-operator.v5.5.1"
    )
    finding = repair.finding("approval-pending")
    for config_map in admin.cluster.list(kinds.CONFIG_MAP, "olm"):
        admin.cluster.delete(key_of(config_map), uid=config_map["metadata"]["uid"])
    assert "which held the unpacked bundle" in repair.refusal(finding)
