from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import uids


def test_only_the_stalled_part_is_restarted_and_the_waiting_install_goes_ahead(any_clinic):
    stage = any_clinic.stage
    stage.play("olm-stalled")
    before, broken = uids(any_clinic, kinds.POD), stage.read(stage.pod("olm", "app=catalog-operator"), "metadata.uid")

    any_clinic.cure("olm-stalled")

    assert before - uids(any_clinic, kinds.POD) == {broken}
    assert stage.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


def test_olm_that_was_scaled_to_zero_is_not_started_unasked(clinic):
    clinic.stage.play("olm-stalled")
    finding = clinic.finding("olm-stalled")
    clinic.stage.cluster.patch(Key(kinds.DEPLOYMENT, "olm", "catalog-operator"), {"spec": {"replicas": 0}})
    assert "kubectl scale deployment catalog-operator -n olm" in clinic.refusal(finding)
