import pytest

from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.real_olm.recording import fixes
from tests.remedies.fixture import uids

CODE, REMEDY = "requirements-not-met", "restore-from-plan"


def must_stay(scenario):
    """Without the copies of other scenarios' CSVs, which come and go."""
    originals = scenario.admin.cluster.list(kinds.CSV, scenario.namespace, f"!{names.COPIED_FROM}")
    others = (uids(scenario, kind, scenario.namespace) for kind in (kinds.INSTALL_PLAN, kinds.DEPLOYMENT))
    return {csv["metadata"]["uid"] for csv in originals}.union(*others)


def delete_and_restore(scenario, subscription, *keys):
    admin, csv = scenario.admin, scenario.csv(subscription)
    kept = must_stay(scenario)
    for key in keys:
        admin.delete(key)
        if key.kind == kinds.CRD:  # OLM notices that only when something else makes it sync the CSV.
            admin.wait_until_gone(key)
            admin.pause(3)
            admin.cluster.patch(csv, {"metadata": {"annotations": {"example.com/sync": "now"}}})
    admin.wait_for(csv, "status.phase", "Pending")

    plan = scenario.fix(CODE, REMEDY)

    assert all(map(admin.cluster.get, keys))
    assert kept == must_stay(scenario)
    scenario.assert_working(subscription)
    return plan


@fixes(CODE, REMEDY)
def test_service_account_is_deleted_beside_a_pending_upgrade(scenario):
    admin, subscription = scenario.admin, scenario.install()
    neighbour = scenario.install("second", installPlanApproval="Manual")
    before = scenario.csv(neighbour)
    admin.wait_for(neighbour, "status.currentCSV", admin.switch(neighbour, "stable").name)
    pod = admin.pod(scenario.namespace, f"name={subscription.name}")

    delete_and_restore(scenario, subscription, subscription._replace(kind=kinds.SERVICE_ACCOUNT))

    assert admin.cluster.get(pod) is None
    assert scenario.csv(neighbour) == before


@fixes(CODE, REMEDY)
def test_role_and_binding_are_deleted(scenario):
    admin, subscription = scenario.admin, scenario.install()
    owned = f"{names.OWNER}={scenario.csv(subscription).name}"
    lost = (
        admin.cluster.list(kinds.ROLE, scenario.namespace, owned),
        admin.cluster.list(kinds.CLUSTER_ROLE_BINDING, None, owned),
    )
    account = subscription._replace(kind=kinds.SERVICE_ACCOUNT)
    admin.cluster.patch(account, {"imagePullSecrets": [{"name": "mirror"}]})
    pods = uids(scenario, kinds.POD, scenario.namespace)

    delete_and_restore(scenario, subscription, *(key_of(documents[0]) for documents in lost))

    assert admin.cluster.get(account)["imagePullSecrets"] == [{"name": "mirror"}]
    assert uids(scenario, kinds.POD, scenario.namespace) == pods


@pytest.mark.not_simulated("does not watch CRDs")
@fixes(CODE, REMEDY)
def test_crd_is_deleted(scenario):
    crd = Key(kinds.CRD, "", scenario.bundle().crd()["metadata"]["name"])

    plan = delete_and_restore(scenario, scenario.install(), crd)

    assert "are not restored" in plan.warnings[0]
