from console.demo.documents import pointer
from tests.real_olm.recording import fixes
from tests.remedies.survivor import KEEPER


@fixes("stale-owner-uid", "repoint-owner")
def test_child_outlives_its_owners_uid(scenario):
    admin, parent, child = scenario.admin, scenario.install(), scenario.install("second")
    admin.cluster.patch(child, {"metadata": {"ownerReferences": [KEEPER, pointer(parent, uid="old", namespace="")]}})

    scenario.fix("stale-owner-uid", "repoint-owner")

    assert admin.read(parent, "metadata.uid") in str(admin.cluster.get(child)["metadata"]["ownerReferences"])
    scenario.assert_working(parent, child)
