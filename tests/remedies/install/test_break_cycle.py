from console.demo.documents import manifest
from console.model import kinds
from console.model.kinds import Key
from console.remedies.steps import Patch
from tests.remedies.clinic import in_memory

CSV = Key(kinds.CSV, "messaging", "broker-operator.v7.9.1")
OLM = Key(kinds.DEPLOYMENT, "olm", "olm-operator")


def test_the_csv_installs_once_replaces_is_gone_and_olm_has_restarted():
    clinic = in_memory("replaces-cycle")

    plan = clinic.cure("replaces-cycle")

    assert "replaces" not in clinic.stage.cluster.get(CSV)["spec"]
    assert clinic.stage.wait_for(CSV, "status.phase", "Succeeded")
    assert any("brings the cycle back" in warning for warning in plan.warnings)


def test_in_a_longer_cycle_only_the_oldest_version_is_patched(clinic):
    clinic.stage.prepare("ring")
    for version, replaces in (("1.0.0", "3.0.0"), ("2.0.0", "1.0.0"), ("3.0.0", "2.0.0")):
        spec = {"version": version, "replaces": f"ring.v{replaces}"}
        clinic.stage.ensure(manifest(kinds.CSV, "ring", f"ring.v{version}", spec=spec))

    plan = clinic.propose("replaces-cycle").plan

    assert [step.target.key.name for step in plan.steps if isinstance(step, Patch)] == ["ring.v1.0.0"]
    assert not plan.warnings


def test_olm_operator_is_found_by_the_labels_of_its_pods():
    clinic = in_memory("replaces-cycle")
    clinic.stage.cluster.patch(OLM, {"metadata": {"labels": None}})
    assert clinic.propose("replaces-cycle").plan.steps[-1].owner.key == OLM


def test_the_olm_of_a_hosted_control_plane_is_left_alone():
    clinic = in_memory("replaces-cycle")
    ours = clinic.stage.cluster.get(OLM)
    clinic.stage.namespace("clusters-guest")
    clinic.stage.ensure(manifest(OLM.kind, "clusters-guest", OLM.name, labels={"app": OLM.name}, spec=ours["spec"]))
    assert [step.owner.key for step in clinic.propose("replaces-cycle").plan.steps[1:]] == [OLM]


def test_where_olm_cannot_be_seen_the_restart_is_left_to_its_owner():
    clinic = in_memory("replaces-cycle")
    finding = clinic.finding("replaces-cycle")
    clinic.stage.delete(OLM)
    clinic.stage.pause(60)

    plan = clinic.repairs.propose(finding).plan

    assert [type(step) for step in plan.steps] == [Patch]
    assert "app=olm-operator" in plan.warnings[0]
