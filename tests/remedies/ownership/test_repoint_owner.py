from console.model import kinds
from tests.remedies.clinic import uids
from tests.remedies.survivor import CHILD, KEEPER, PARENT, leave_a_survivor


def owners(clinic):
    return clinic.stage.cluster.get(CHILD)["metadata"]["ownerReferences"]


def test_only_the_stale_uid_changes(any_clinic):
    leave_a_survivor(any_clinic.stage)
    stale, pods = owners(any_clinic)[0], uids(any_clinic, kinds.POD)

    any_clinic.cure("stale-owner-uid", "repoint-owner")

    assert owners(any_clinic) == [stale | {"uid": any_clinic.stage.read(PARENT, "metadata.uid")}, KEEPER]
    assert uids(any_clinic, kinds.POD) == pods


def test_an_owner_that_is_named_under_both_uids_ends_up_named_once(clinic):
    leave_a_survivor(clinic.stage)
    stale = owners(clinic)[0]
    live = stale | {"uid": clinic.stage.read(PARENT, "metadata.uid")}
    clinic.stage.cluster.patch(CHILD, {"metadata": {"ownerReferences": [stale, live, KEEPER]}})
    clinic.cure("stale-owner-uid", "repoint-owner")
    assert owners(clinic) == [live, KEEPER]


def test_a_child_that_was_collected_calls_for_the_restart(clinic):
    leave_a_survivor(clinic.stage)
    finding = clinic.finding("stale-owner-uid")
    clinic.stage.delete(CHILD)
    assert "restart-owner" in clinic.refusal(finding, "repoint-owner")
