from console.preview.preview import preview_plan
from console.remedies.steps import Delete, Patch, Wait
from console.session.fresh import FreshView
from console.upgrades.workarounds import workarounds
from tests.preview.plans import NEW, OWNED, PLAN, crd, session_on, upgrade, version, workload


def test_safe_ways_round_become_steps_on_their_side_of_the_approval_and_the_rest_remain():
    owned = {"owned": [OWNED | {"version": "v2"}]}
    new = version(NEW, workload(label="new"), customresourcedefinitions=owned, minKubeVersion="9.0.0")
    session = session_on(upgrade(new, crds=[crd("v2")], cluster=[crd("v1", "v2", stored=["v1", "v2"])]))
    found = workarounds(preview_plan(session, PLAN), FreshView(session))
    (trim,), (wait, delete) = found.before_approval, found.after_approval
    assert (type(trim), trim.changes, trim.status) == (Patch, {"status": {"storedVersions": ["v2"]}}, True)
    assert (type(wait), type(delete), delete.target.key.name) == (Wait, Delete, "etcd-operator")
    assert [blocker.kind for blocker in found.remaining] == ["min-kube-version"]
