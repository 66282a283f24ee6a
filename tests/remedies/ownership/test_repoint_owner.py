from console.model import kinds
from tests.remedies.fixture import uids
from tests.remedies.survivor import CHILD, KEEPER, PARENT, leave_a_survivor


def owners(repair):
    return repair.admin.cluster.get(CHILD)["metadata"]["ownerReferences"]


def test_only_the_stale_uid_changes(any_repair):
    leave_a_survivor(any_repair.admin)
    stale, pods = owners(any_repair)[0], uids(any_repair, kinds.POD)

    any_repair.fix("stale-owner-uid", "repoint-owner")

    assert owners(any_repair) == [stale | {"uid": any_repair.admin.read(PARENT, "metadata.uid")}, KEEPER]
    assert uids(any_repair, kinds.POD) == pods


def test_an_owner_that_is_named_under_both_uids_ends_up_named_once(repair):
    leave_a_survivor(repair.admin)
    stale = owners(repair)[0]
    live = stale | {"uid": repair.admin.read(PARENT, "metadata.uid")}
    repair.admin.cluster.patch(CHILD, {"metadata": {"ownerReferences": [stale, live, KEEPER]}})
    repair.fix("stale-owner-uid", "repoint-owner")
    assert owners(repair) == [live, KEEPER]


def test_a_child_that_was_collected_calls_for_the_restart(repair):
    leave_a_survivor(repair.admin)
    finding = repair.finding("stale-owner-uid")
    repair.admin.delete(CHILD)
    assert "restart-owner" in repair.refusal(finding, "repoint-owner")
