from console.model import kinds
from console.model.kinds import Key

CODE = "subscription-stalled"
ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def test_the_operator_is_installed_again_and_the_spec_is_as_it_was(any_clinic):
    stage = any_clinic.stage
    stage.play(CODE)
    spec = stage.cluster.get(ETCD)["spec"]

    any_clinic.cure(CODE, "clear-reference")

    assert stage.installed(ETCD).name == "etcdoperator.v1.0.0"
    assert stage.cluster.get(ETCD)["spec"] == spec


def test_no_version_is_skipped_and_nothing_is_approved(clinic):
    stage = clinic.stage
    csv = stage.install("etcd", "etcd", channel="stable-0.9.2", installPlanApproval="Manual")
    stage.delete(csv)
    stage.wait_for(ETCD, "status.state", "UpgradePending")
    stage.switch(ETCD, "stable")

    clinic.cure(CODE, "clear-reference")

    assert csv.name in clinic.finding("approval-pending").message
    assert stage.cluster.get(csv) is None


def test_a_version_that_has_left_the_catalog_is_replaced_only_after_a_question(clinic):
    stage = clinic.stage
    csv = stage.install("etcd", "etcd", channel="stable-0.9.2")
    stage.delete(csv)
    stage.wait_for(ETCD, "status.state", "UpgradePending")
    stage.switch(ETCD, "stable")
    stage.registry.withdrawn.add(csv.name)
    stage.delete(stage.pod("olm", "olm.catalogSource=community-operators"))

    plan = clinic.cure(CODE, "clear-reference")

    assert f"no longer has {csv.name}" in plan.questions[0]
    assert stage.installed(ETCD).name == "etcdoperator.v1.0.0"


def test_an_installed_operator_whose_next_plan_is_gone_keeps_its_csv(clinic):
    stage = clinic.stage
    csv = stage.install("etcd", "etcd", startingCSV="etcdoperator.v0.9.2", installPlanApproval="Manual")
    stage.wait_for(ETCD, "status.currentCSV", "etcdoperator.v0.9.4")
    stage.delete(Key(kinds.INSTALL_PLAN, "etcd", stage.read(ETCD, "status.installPlanRef.name")))

    clinic.cure(CODE, "clear-reference")

    assert stage.read(ETCD, "status.installedCSV") == csv.name
    assert "etcdoperator.v0.9.4" in clinic.finding("approval-pending").message
