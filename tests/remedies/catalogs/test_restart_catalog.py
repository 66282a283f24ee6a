from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import in_memory, uids

CATALOG = Key(kinds.CATALOG_SOURCE, "olm", "community-operators")


def test_only_that_catalogs_pod_is_replaced(any_clinic):
    stage = any_clinic.stage
    stage.play("catalog-unreachable")
    before = uids(any_clinic, kinds.POD)
    broken = stage.read(stage.pod("olm", f"olm.catalogSource={CATALOG.name}"), "metadata.uid")

    plan = any_clinic.cure("catalog-unreachable")

    assert before - uids(any_clinic, kinds.POD) == {broken}
    assert stage.read(CATALOG, "status.connectionState.lastObservedState") == "READY"
    assert "crashes" in plan.warnings[0]


def test_a_catalog_that_is_only_an_address_has_no_pod_to_restart():
    clinic = in_memory("catalog-unreachable")
    finding = clinic.finding("catalog-unreachable")
    clinic.stage.cluster.patch(CATALOG, {"spec": {"image": None, "address": "catalog.example:50051"}})
    assert "runs no pod" in clinic.refusal(finding)
