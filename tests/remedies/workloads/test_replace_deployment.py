from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import in_memory

DEPLOYMENT = Key(kinds.DEPLOYMENT, "tracing", "jaeger")


def test_olm_makes_the_deployment_again_and_the_upgrade_ends(any_clinic):
    stage = any_clinic.stage
    stage.play("selector-immutable")

    plan = any_clinic.cure("selector-immutable")

    assert "app.kubernetes.io/name" in stage.cluster.get(DEPLOYMENT)["spec"]["selector"]["matchLabels"]
    assert stage.read(Key(kinds.CSV, "tracing", "jaeger.v1.57.0"), "status.phase") == "Succeeded"
    assert "is down" in plan.warnings[0]


def test_someone_elses_deployment_of_the_same_name_is_never_deleted():
    clinic = in_memory("selector-immutable")
    finding = clinic.finding("selector-immutable")
    clinic.stage.cluster.patch(DEPLOYMENT, {"metadata": {"ownerReferences": None, "labels": None}})
    assert "is not this operator's" in clinic.refusal(finding)
