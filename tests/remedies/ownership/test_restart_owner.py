from console.demo.packages import CHILDREN
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import in_memory, uids
from tests.remedies.survivor import CHILD, PARENT, leave_a_survivor

HOME = "openshift-storage"


def test_one_restart_cures_every_child_and_spares_the_childrens_pods():
    clinic = in_memory("stale-owner-uid")
    before = uids(clinic, kinds.POD)
    parents = {
        each["metadata"]["uid"]
        for each in clinic.stage.cluster.list(kinds.POD, HOME)
        if "odf-operator" in each["metadata"]["name"]
    }

    plan = clinic.cure("stale-owner-uid")

    assert plan.name_to_type == "odf-operator"
    assert before - uids(clinic, kinds.POD) == parents
    live = clinic.stage.read(Key(kinds.SUBSCRIPTION, HOME, "odf-operator"), "metadata.uid")
    for child in CHILDREN:
        owners = clinic.stage.cluster.get(Key(kinds.SUBSCRIPTION, HOME, child))["metadata"]["ownerReferences"]
        assert [each["uid"] for each in owners] == [live]


def test_it_is_refused_while_the_owner_does_not_exist():
    clinic = in_memory("stale-owner-uid")
    finding = clinic.finding("stale-owner-uid")
    clinic.stage.delete(Key(kinds.SUBSCRIPTION, HOME, "odf-operator"))
    assert "odf-operator is gone" in clinic.refusal(finding, "restart-owner")


def test_pods_that_never_saw_the_old_uid_are_not_restarted(clinic):
    leave_a_survivor(clinic.stage)
    assert "never saw the old UID" in clinic.refusal(clinic.finding("stale-owner-uid"), "restart-owner")
    assert clinic.cure("stale-owner-uid").remedy == "repoint-owner"


def test_a_child_that_survives_gets_the_live_uid_too(clinic):
    leave_a_survivor(clinic.stage)
    spec = clinic.stage.cluster.get(PARENT)["spec"]
    clinic.stage.delete(PARENT)
    clinic.stage.subscribe("etcd", PARENT.namespace, **spec)

    assert clinic.cure("stale-owner-uid").remedy == "restart-owner"

    owner = clinic.stage.cluster.get(CHILD)["metadata"]["ownerReferences"][0]
    assert owner["uid"] == clinic.stage.read(PARENT, "metadata.uid")
