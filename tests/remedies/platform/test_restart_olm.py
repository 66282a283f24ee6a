from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import uids


def test_only_the_stalled_part_is_restarted_and_the_waiting_install_goes_ahead(any_repair):
    admin = any_repair.admin
    admin.run_scenario("olm-stalled")
    before, broken = uids(any_repair, kinds.POD), admin.read(admin.pod("olm", "app=catalog-operator"), "metadata.uid")

    any_repair.fix("olm-stalled")

    assert before - uids(any_repair, kinds.POD) == {broken}
    assert admin.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


def test_olm_that_was_scaled_to_zero_is_not_started_unasked(repair):
    repair.admin.run_scenario("olm-stalled")
    finding = repair.finding("olm-stalled")
    repair.admin.cluster.patch(Key(kinds.DEPLOYMENT, "olm", "catalog-operator"), {"spec": {"replicas": 0}})
    assert "kubectl scale deployment catalog-operator -n olm" in repair.refusal(finding)
