from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory, uids


def test_only_the_stalled_part_is_restarted_and_the_waiting_install_goes_ahead(any_repair):
    admin = any_repair.admin
    admin.run_scenario("olm-stalled")
    before, broken = uids(any_repair, kinds.POD), admin.read(admin.pod("olm", "app=catalog-operator"), "metadata.uid")

    any_repair.fix("olm-stalled")

    assert before - uids(any_repair, kinds.POD) == {broken}
    assert admin.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


def test_olm_that_has_since_been_scaled_to_zero_is_not_started_by_a_restart():
    repair = in_memory("olm-stalled")
    finding = repair.finding("olm-stalled")
    repair.admin.cluster.patch(finding.facts.deployment, {"spec": {"replicas": 0}})
    assert "scaled to zero" in repair.refusal(finding, "restart-olm")
