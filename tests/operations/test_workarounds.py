import pytest

from console.engine.steps import Delete, Patch, Wait
from console.model import kinds
from console.operations.upgrade.workarounds import workarounds
from console.preview.preview import preview_plan
from console.session.fresh import FreshView
from tests.builders import obj
from tests.preview.plans import NEW, OLD, OWNED, PLAN, crd, other, session_on, upgrade, version, workload


def test_safe_ways_round_become_steps_on_their_side_of_the_approval():
    owned = {"owned": [OWNED | {"version": "v2"}]}
    new = version(NEW, workload(label="new"), customresourcedefinitions=owned, minKubeVersion="9.0.0")
    session = session_on(upgrade(new, crds=[crd("v2")], cluster=[crd("v1", "v2", stored=["v1", "v2"])]))
    found = workarounds(preview_plan(session, PLAN), FreshView(session))
    (trim,), (wait, delete) = found.before_approval, found.after_approval
    assert (type(trim), trim.changes, trim.status) == (Patch, {"status": {"storedVersions": ["v2"]}}, True)
    assert (type(wait), type(delete), delete.target.key.name) == (Wait, Delete, "etcd-operator")


@pytest.mark.parametrize(("owner", "changes"), [(OLD, [{"metadata": {"ownerReferences": None}}]), ("vault.v1.0.0", [])])
def test_a_service_account_is_released_from_the_old_csv_and_from_no_other(owner, changes):
    account = obj(kinds.SERVICE_ACCOUNT, "operator", owners=[version(owner)])
    session = session_on(upgrade(ships=[other("v1", "ServiceAccount", "operator")], cluster=[account]))
    found = workarounds(preview_plan(session, PLAN), FreshView(session))
    assert [step.changes for step in found.before_approval] == changes
