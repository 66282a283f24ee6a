from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import uids, versions

CODE = "subscription-duplicate"


def test_the_chosen_duplicate_goes_and_the_operator_is_not_touched(any_clinic):
    any_clinic.stage.play(CODE)
    running = uids(any_clinic, kinds.CSV) | uids(any_clinic, kinds.POD)
    assert list(any_clinic.options(CODE)) == ["etcd-from-helm", "etcd"]

    any_clinic.cure(CODE, choice="etcd-from-helm")

    assert list(versions(any_clinic, kinds.SUBSCRIPTION)) == [("etcd", "etcd")]
    assert uids(any_clinic, kinds.CSV) | uids(any_clinic, kinds.POD) == running


def test_a_csv_that_the_deleted_subscription_owns_stays(clinic):
    clinic.stage.play(CODE)
    csv, owner = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0"), Key(kinds.SUBSCRIPTION, "etcd", "etcd")
    reference = {"apiVersion": "operators.coreos.com/v1alpha1", "kind": owner.kind, "name": owner.name}
    owners = [reference | {"uid": clinic.stage.read(owner, "metadata.uid")}]
    uid = clinic.stage.cluster.patch(csv, {"metadata": {"ownerReferences": owners}})["metadata"]["uid"]

    plan = clinic.cure(CODE, choice="etcd")

    assert clinic.stage.read(csv, "metadata.uid") == uid
    assert "relink" in plan.warnings[0]


def test_a_subscription_that_is_bound_to_a_copy_needs_no_choice(clinic):
    stage = clinic.stage
    stage.prepare("team")
    original = stage.install("grafana-operator", "operators")
    subscription = stage.subscribe("grafana-operator", "team")
    bound = {"installedCSV": original.name, "currentCSV": original.name, "state": "AtLatestKnown"}
    stage.cluster.patch(subscription, {"status": bound}, status=True)

    clinic.cure("subscription-bound-to-copy")

    assert stage.cluster.get(subscription) is None
    assert stage.read(original._replace(namespace="team"), "status.reason") == "Copied"
