import pytest

from console.analysis.operators import Health, operator_state
from console.model import kinds
from console.model.kinds import Key
from tests.builders import HOME, csv, deployment
from tests.checks import faults as t
from tests.checks.faults import NEW, OLD
from tests.observed import dumped

RUNNING = csv(deployments=["etcd-operator"])
CASES = {
    "running": (Health.WORKING, False, t.subscribed(installed=OLD), RUNNING, deployment(RUNNING)),
    "an upgrade waits": (
        Health.WORKING,
        False,
        t.subscribed(installed=OLD, current=NEW, plan="install-a"),
        t.install_plan("RequiresApproval", NEW),
        RUNNING,
    ),
    "not yet linked": (Health.WORKING, False, t.subscribed(), t.labelled()),
    "starting": (Health.PROGRESSING, True, t.subscribed(installed=OLD), t.waiting_csv(), t.unavailable(csv())),
    "first approval": (
        Health.AWAITING_APPROVAL,
        True,
        t.subscribed(current=OLD, plan="install-a"),
        t.install_plan("RequiresApproval"),
    ),
    "its CSV is gone": (Health.STUCK, True, t.subscribed(installed=OLD)),
    "unresolved": (Health.STUCK, True, t.unresolved(t.DEAD_CATALOG)),
    "its plan failed": (Health.STUCK, True, *t.failed_plan("denied"), t.lacking((kinds.SERVICE_ACCOUNT, "operator"))),
    "the old pod serves": (
        Health.STUCK,
        False,
        *t.upgrade(),
        deployment(csv(NEW), status={"replicas": 2}),
        t.pod("ImagePullBackOff"),
    ),
    "succeeded, and crashing": (
        Health.STUCK,
        True,
        t.subscribed(installed=OLD),
        RUNNING,
        t.unavailable(RUNNING),
        t.pod("CrashLoopBackOff"),
    ),
}
SUBSCRIPTION = Key(kinds.SUBSCRIPTION, HOME, "etcd")


def test_a_deployment_that_is_available_without_a_pod_does_not_work():
    conditions = [{"type": type, "status": "True", "message": "quota"} for type in ("Available", "ReplicaFailure")]
    empty = deployment(RUNNING, ready=0, status={"replicas": 0, "conditions": conditions})
    state = operator_state(dumped(RUNNING, empty).pipeline.view(), Key(kinds.CSV, HOME, OLD))
    assert (state.health, "quota" in state.reason) == (Health.STUCK, True)


@pytest.mark.parametrize("name", CASES)
def test_health_comes_from_the_objects(name):
    health, down, *documents = CASES[name]
    state = operator_state(dumped(*documents, read=[kinds.CSV]).pipeline.view(), SUBSCRIPTION)
    assert (state.health, state.down, bool(state.reason)) == (health, down, health is not Health.WORKING)


def test_what_was_not_read_is_neither_working_nor_down():
    state = operator_state(dumped(t.subscribed(installed=OLD)).pipeline.view(), SUBSCRIPTION)
    assert (state.health, state.down) == (Health.UNKNOWN, False)


def test_either_csv_of_an_upgrade_stands_for_the_same_operator():
    view = dumped(*t.upgrade()).pipeline.view()
    assert operator_state(view, Key(kinds.CSV, HOME, OLD)) == operator_state(view, SUBSCRIPTION)
