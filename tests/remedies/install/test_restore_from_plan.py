import pytest

from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.remedies.fixture import in_memory

CODE, REMEDY = "requirements-not-met", "restore-from-plan"
ACCOUNT = Key(kinds.SERVICE_ACCOUNT, "etcd", "etcd-operator")


@pytest.fixture
def broken():
    repair = in_memory()
    csv = repair.admin.install("etcd", "etcd")
    repair.admin.delete(ACCOUNT)
    repair.admin.wait_for(csv, "status.phase", "Pending")
    return repair


def test_only_what_is_gone_is_run_again(broken):
    assert broken.fix(CODE, REMEDY).steps[0].objects == [ACCOUNT]


def test_an_account_that_someone_has_put_back_meanwhile_is_not_overwritten(broken):
    proposal, secrets = broken.propose(CODE, REMEDY), [{"name": "mirror"}]
    metadata = {"namespace": ACCOUNT.namespace, "name": ACCOUNT.name}
    broken.admin.ensure({"apiVersion": "v1", "kind": ACCOUNT.kind, "metadata": metadata, "imagePullSecrets": secrets})
    assert broken.execute(proposal).ok
    assert broken.admin.cluster.get(ACCOUNT)["imagePullSecrets"] == secrets


def test_without_its_plan_it_is_refused(broken):
    finding = broken.finding(CODE)
    for plan in broken.admin.cluster.list(kinds.INSTALL_PLAN, "etcd"):
        broken.admin.delete(key_of(plan))
    assert "no completed InstallPlan" in broken.refusal(finding, REMEDY)


def test_it_is_not_offered_for_a_role_that_was_only_edited(repair):
    csv = repair.admin.install("etcd", "etcd")
    for role in repair.admin.cluster.list(kinds.ROLE, "etcd"):
        repair.admin.cluster.patch(key_of(role), {"rules": []})
    repair.admin.wait_for(csv, "status.phase", "Pending")
    assert REMEDY not in repair.finding(CODE).remedies
