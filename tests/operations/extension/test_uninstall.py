"""Uninstalling a ClusterExtension keeps its CRDs and custom resources."""

import pytest

from console.demo.documents import owned_by
from console.engine.steps.context import StepContext
from console.engine.updates import Ending
from console.model import kinds, names
from console.model.kinds import Key
from console.operations.goals import UninstallGoal
from tests.operations.extension.extensions import CRD, KEDA, installed, record, resource
from tests.remedies.fixture import refusal

GOAL = UninstallGoal(KEDA)
DEPLOYMENT = Key(kinds.DEPLOYMENT, "keda", "keda")


def assert_uninstalled(repair):
    cluster, selector = repair.admin.cluster, f"{names.EXTENSION_OWNER_NAME}=keda"
    assert cluster.get(KEDA) is None and cluster.get(DEPLOYMENT) is None
    assert not cluster.list(kinds.CLUSTER_ROLE, None, selector)
    assert not {"ownerReferences", "deletionTimestamp"} & cluster.get(CRD)["metadata"].keys()


def test_it_removes_the_operator_keeps_the_crd_and_can_be_undone(any_repair):
    installed(any_repair, "2.14.0")
    crd = any_repair.admin.read(CRD, "metadata.uid")

    outcome = any_repair.pursue(GOAL)

    assert outcome.ok, outcome.message
    assert_uninstalled(any_repair)
    undone = any_repair.execute(any_repair.repairs.propose_undo(outcome.journal))
    assert undone.ok, undone.message
    assert record(any_repair).installed_version == "2.14.0" and any_repair.admin.cluster.get(DEPLOYMENT)
    assert any_repair.admin.read(CRD, "metadata.uid") == crd


def test_the_plan_names_the_resources_that_stay(repair):
    installed(repair, "2.14.0")
    resource(repair)
    assert "1 ScaledObject will remain: keda/main." in repair.repairs.propose_goal(GOAL).plan.warnings


def test_an_owner_reference_that_a_late_reconcile_puts_back_does_not_take_the_crd(any_repair, monkeypatch):
    installed(any_repair, "2.14.0")
    admin, owner, delete = any_repair.admin, owned_by(record(any_repair), controller=True), StepContext.delete

    def delete_and_race(context, target, version=""):
        delete(context, target, version)
        monkeypatch.setattr(StepContext, "delete", delete)
        admin.wait(lambda: names.ORPHAN_FINALIZER not in record(any_repair).meta.finalizers, "the garbage collector")
        admin.cluster.patch(CRD, {"metadata": {"ownerReferences": [owner]}})

    monkeypatch.setattr(StepContext, "delete", delete_and_race)
    outcome = any_repair.pursue(GOAL)

    assert outcome.ok, outcome.message
    assert_uninstalled(any_repair)


@pytest.mark.parametrize("then", ["propose_resume", "propose_undo"])
@pytest.mark.parametrize("writes", range(1, 7))
def test_it_is_resumed_or_undone_after_any_write(repair, monkeypatch, writes, then):
    installed(repair, "2.14.0")
    before, sent, send = resource(repair), [], StepContext._send

    def send_and_die(context, write):
        sent.append(send(context, write))
        if len(sent) == writes:
            raise KeyboardInterrupt
        return sent[-1]

    monkeypatch.setattr(StepContext, "_send", send_and_die)
    stopped = repair.pursue(GOAL)
    repair.admin.pause(5)
    outcome = repair.execute(getattr(repair.repairs, then)(stopped.journal))

    assert stopped.ending is Ending.STOPPED and outcome.ok, outcome.message
    assert repair.admin.custom_resources("keda") == [before]
    if then == "propose_resume":
        assert_uninstalled(repair)
    else:
        assert names.UNINSTALL_FINALIZER not in record(repair).meta.finalizers and repair.admin.cluster.get(DEPLOYMENT)


def test_with_revisions_it_refuses_and_says_what_a_delete_would_lose(repair):
    installed(repair, "2.14.0")
    resource(repair)
    repair.admin.cluster.patch(KEDA, {"status": {"activeRevisions": [{"name": "keda-1"}]}}, status=True)

    assert f"{CRD.name} (1 resource)" in refusal(repair.repairs.propose_goal(GOAL))
