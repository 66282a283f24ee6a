from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory, uids

CATALOG = Key(kinds.CATALOG_SOURCE, "olm", "community-operators")


def test_only_that_catalogs_pod_is_replaced(any_repair):
    admin = any_repair.admin
    admin.run_scenario("catalog-unreachable")
    before = uids(any_repair, kinds.POD)
    broken = admin.read(admin.pod("olm", f"olm.catalogSource={CATALOG.name}"), "metadata.uid")

    plan = any_repair.fix("catalog-unreachable")

    assert before - uids(any_repair, kinds.POD) == {broken}
    assert admin.read(CATALOG, "status.connectionState.lastObservedState") == "READY"
    assert "crashes" in plan.warnings[0]


def test_a_catalog_that_is_only_an_address_has_no_pod_to_restart():
    repair = in_memory("catalog-unreachable")
    finding = repair.finding("catalog-unreachable")
    repair.admin.cluster.patch(CATALOG, {"spec": {"image": None, "address": "catalog.example:50051"}})
    assert "only connects to the address" in repair.refusal(finding)


def test_a_pod_that_is_already_being_deleted_is_not_called_missing():
    repair = in_memory("catalog-unreachable")
    finding = repair.finding("catalog-unreachable")
    pod = repair.admin.pod("olm", f"olm.catalogSource={CATALOG.name}")
    repair.admin.cluster.patch(pod, {"metadata": {"finalizers": ["example.test/hold"]}})
    repair.admin.cluster.delete(pod, uid=repair.admin.read(pod, "metadata.uid"))
    assert "already being deleted" in repair.refusal(finding)
