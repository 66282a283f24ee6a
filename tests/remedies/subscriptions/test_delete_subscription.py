from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import uids, versions

CODE = "subscription-duplicate"


def test_the_chosen_duplicate_goes_and_the_operator_is_not_touched(any_repair):
    any_repair.admin.run_scenario(CODE)
    running = uids(any_repair, kinds.CSV) | uids(any_repair, kinds.POD)
    assert list(any_repair.options(CODE)) == ["etcd-from-helm", "etcd"]

    any_repair.fix(CODE, choice="etcd-from-helm")

    assert list(versions(any_repair, kinds.SUBSCRIPTION)) == [("etcd", "etcd")]
    assert uids(any_repair, kinds.CSV) | uids(any_repair, kinds.POD) == running


def test_a_csv_that_the_deleted_subscription_owns_stays(repair):
    repair.admin.run_scenario(CODE)
    csv, owner = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0"), Key(kinds.SUBSCRIPTION, "etcd", "etcd")
    reference = {"apiVersion": "operators.coreos.com/v1alpha1", "kind": owner.kind, "name": owner.name}
    owners = [reference | {"uid": repair.admin.read(owner, "metadata.uid")}]
    uid = repair.admin.cluster.patch(csv, {"metadata": {"ownerReferences": owners}})["metadata"]["uid"]

    plan = repair.fix(CODE, choice="etcd")

    assert repair.admin.read(csv, "metadata.uid") == uid
    assert "relink" in plan.warnings[0]


def test_a_subscription_that_is_bound_to_a_copy_needs_no_choice(repair):
    admin = repair.admin
    admin.prepare("team")
    original = admin.install("grafana-operator", "operators")
    subscription = admin.subscribe("grafana-operator", "team")
    bound = {"installedCSV": original.name, "currentCSV": original.name, "state": "AtLatestKnown"}
    admin.cluster.patch(subscription, {"status": bound}, status=True)

    repair.fix("subscription-bound-to-copy")

    assert admin.cluster.get(subscription) is None
    assert admin.read(original._replace(namespace="team"), "status.reason") == "Copied"
