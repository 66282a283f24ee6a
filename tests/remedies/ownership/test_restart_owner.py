from console.demo.packages import CHILDREN
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import in_memory, uids
from tests.remedies.survivor import CHILD, PARENT, leave_a_survivor

HOME = "openshift-storage"


def test_one_restart_cures_every_child_and_spares_the_childrens_pods():
    repair = in_memory("stale-owner-uid")
    before = uids(repair, kinds.POD)
    parents = {
        each["metadata"]["uid"]
        for each in repair.admin.cluster.list(kinds.POD, HOME)
        if "odf-operator" in each["metadata"]["name"]
    }

    plan = repair.fix("stale-owner-uid")

    assert plan.name_to_type == "odf-operator"
    assert before - uids(repair, kinds.POD) == parents
    live = repair.admin.read(Key(kinds.SUBSCRIPTION, HOME, "odf-operator"), "metadata.uid")
    for child in CHILDREN:
        owners = repair.admin.cluster.get(Key(kinds.SUBSCRIPTION, HOME, child))["metadata"]["ownerReferences"]
        assert [each["uid"] for each in owners] == [live]


def test_it_is_refused_while_the_owner_does_not_exist():
    repair = in_memory("stale-owner-uid")
    finding = repair.finding("stale-owner-uid")
    repair.admin.delete(Key(kinds.SUBSCRIPTION, HOME, "odf-operator"))
    assert "odf-operator no longer exists" in repair.refusal(finding, "restart-owner")


def test_pods_that_never_saw_the_old_uid_are_not_restarted(repair):
    leave_a_survivor(repair.admin)
    assert "cannot have cached the old UID" in repair.refusal(repair.finding("stale-owner-uid"), "restart-owner")
    assert repair.fix("stale-owner-uid").remedy == "repoint-owner"


def test_a_child_that_survives_gets_the_live_uid_too(repair):
    leave_a_survivor(repair.admin)
    spec = repair.admin.cluster.get(PARENT)["spec"]
    repair.admin.delete(PARENT)
    repair.admin.subscribe("etcd", PARENT.namespace, **spec)

    assert repair.fix("stale-owner-uid").remedy == "restart-owner"

    owner = repair.admin.cluster.get(CHILD)["metadata"]["ownerReferences"][0]
    assert owner["uid"] == repair.admin.read(PARENT, "metadata.uid")
