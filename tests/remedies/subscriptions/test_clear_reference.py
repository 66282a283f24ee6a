from console.model import kinds
from console.model.kinds import Key

CODE = "subscription-stalled"
ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def test_the_operator_is_installed_again_and_the_spec_is_as_it_was(any_repair):
    admin = any_repair.admin
    admin.run_scenario(CODE)
    spec = admin.cluster.get(ETCD)["spec"]

    any_repair.fix(CODE, "clear-reference")

    assert admin.installed(ETCD).name == "etcdoperator.v1.0.0"
    assert admin.cluster.get(ETCD)["spec"] == spec


def test_no_version_is_skipped_and_nothing_is_approved(repair):
    admin = repair.admin
    csv = admin.install("etcd", "etcd", channel="stable-0.9.2", installPlanApproval="Manual")
    admin.delete(csv)
    admin.wait_for(ETCD, "status.state", "UpgradePending")
    admin.switch(ETCD, "stable")

    outcome = repair.execute(repair.propose(CODE, "clear-reference"))

    assert (outcome.ending, "is approved" in outcome.message) == ("not-verified", True)
    assert csv.name in repair.finding("approval-pending").message
    assert admin.cluster.get(csv) is None


def test_a_version_that_has_left_the_catalog_is_replaced_only_after_a_question(repair):
    admin = repair.admin
    csv = admin.install("etcd", "etcd", channel="stable-0.9.2")
    admin.delete(csv)
    admin.wait_for(ETCD, "status.state", "UpgradePending")
    admin.switch(ETCD, "stable")
    admin.registry.withdrawn.add(csv.name)
    admin.delete(admin.pod("olm", "olm.catalogSource=community-operators"))

    plan = repair.fix(CODE, "clear-reference")

    assert f"no longer has {csv.name}" in plan.questions[0]
    assert admin.installed(ETCD).name == "etcdoperator.v1.0.0"


def test_an_installed_operator_whose_next_plan_is_gone_keeps_its_csv(repair):
    admin = repair.admin
    csv = admin.install("etcd", "etcd", startingCSV="etcdoperator.v0.9.2", installPlanApproval="Manual")
    admin.wait_for(ETCD, "status.currentCSV", "etcdoperator.v0.9.4")
    admin.delete(Key(kinds.INSTALL_PLAN, "etcd", admin.read(ETCD, "status.installPlanRef.name")))

    repair.fix(CODE, "clear-reference")

    assert admin.read(ETCD, "status.installedCSV") == csv.name
    assert "etcdoperator.v0.9.4" in repair.finding("approval-pending").message
