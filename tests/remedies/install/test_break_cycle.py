from console.demo.documents import manifest
from console.engine.steps import Patch
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory

CSV = Key(kinds.CSV, "messaging", "broker-operator.v7.9.1")
OLM = Key(kinds.DEPLOYMENT, "olm", "olm-operator")


def test_the_csv_installs_once_replaces_is_gone_and_olm_has_restarted():
    repair = in_memory("replaces-cycle")

    plan = repair.fix("replaces-cycle")

    assert "replaces" not in repair.admin.cluster.get(CSV)["spec"]
    assert repair.admin.wait_for(CSV, "status.phase", "Succeeded")
    assert any("brings the cycle back" in warning for warning in plan.warnings)


def test_in_a_longer_cycle_only_the_oldest_version_is_patched(repair):
    repair.admin.prepare("ring")
    for version, replaces in (("1.0.0", "3.0.0"), ("2.0.0", "1.0.0"), ("3.0.0", "2.0.0")):
        spec = {"version": version, "replaces": f"ring.v{replaces}"}
        repair.admin.ensure(manifest(kinds.CSV, "ring", f"ring.v{version}", spec=spec))

    plan = repair.propose("replaces-cycle").plan

    assert [step.target.key.name for step in plan.steps if isinstance(step, Patch)] == ["ring.v1.0.0"]
    assert not plan.warnings


def test_olm_operator_is_found_by_the_labels_of_its_pods():
    repair = in_memory("replaces-cycle")
    repair.admin.cluster.patch(OLM, {"metadata": {"labels": None}})
    assert repair.propose("replaces-cycle").plan.steps[-1].owner.key == OLM


def test_the_olm_of_a_hosted_control_plane_is_left_alone():
    repair = in_memory("replaces-cycle")
    ours = repair.admin.cluster.get(OLM)
    repair.admin.namespace("clusters-guest")
    repair.admin.ensure(manifest(OLM.kind, "clusters-guest", OLM.name, labels={"app": OLM.name}, spec=ours["spec"]))
    assert [step.owner.key for step in repair.propose("replaces-cycle").plan.steps[1:]] == [OLM]


def test_where_olm_cannot_be_seen_the_restart_is_left_to_its_owner():
    repair = in_memory("replaces-cycle")
    finding = repair.finding("replaces-cycle")
    repair.admin.delete(OLM)
    repair.admin.pause(60)

    plan = repair.repairs.propose(finding).plan

    assert [type(step) for step in plan.steps] == [Patch]
    assert "app=olm-operator" in plan.warnings[0]
