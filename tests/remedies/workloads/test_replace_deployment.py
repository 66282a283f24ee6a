from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory

DEPLOYMENT = Key(kinds.DEPLOYMENT, "tracing", "jaeger")


def test_olm_makes_the_deployment_again_and_the_upgrade_ends(any_repair):
    admin = any_repair.admin
    admin.run_scenario("selector-immutable")

    plan = any_repair.fix("selector-immutable")

    assert "app.kubernetes.io/name" in admin.cluster.get(DEPLOYMENT)["spec"]["selector"]["matchLabels"]
    assert admin.read(Key(kinds.CSV, "tracing", "jaeger.v1.57.0"), "status.phase") == "Succeeded"
    assert "is down" in plan.warnings[0]


def test_someone_elses_deployment_of_the_same_name_is_never_deleted():
    repair = in_memory("selector-immutable")
    finding = repair.finding("selector-immutable")
    repair.admin.cluster.patch(DEPLOYMENT, {"metadata": {"ownerReferences": None, "labels": None}})
    assert "has the same name as this operator's" in repair.refusal(finding)
