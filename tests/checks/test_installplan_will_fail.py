from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from tests.builders import HOME
from tests.preview.plans import NEW, PLAN, crd, custom_resource, session_on, upgrade, version, workload

CODE = "installplan-will-fail"
CHANGED = version(NEW, workload(label="new"))


def found(session):
    return [finding for finding in session.settled_snapshot(0).findings if finding.code == CODE and finding.active]


def spied(session):
    requests, client = [], session.source.dynamic
    for name in ("get", "list", "dry_run"):
        send = getattr(client, name)
        setattr(
            client, name, lambda *given, name=name, send=send: requests.append((name, given[0].kind)) or send(*given)
        )
    return requests


def test_a_predicted_failure_is_a_warning_until_the_plan_is_approved():
    session = session_on(upgrade(CHANGED, crds=[crd(required=["size"])], cluster=[custom_resource()]))
    (finding,) = found(session)
    assert (finding.severity, finding.object.key.name) == ("warning", "etcd")
    assert "spec.size is required" in finding.message and "selector" in finding.evidence[0]
    assert finding.commands[0].arguments == ("upgrade", "etcd", "-n", HOME, "--dry-run")
    session.source.cluster.patch(PLAN, {"spec": {"approved": True}})
    assert found(session) == []


def test_a_plan_that_will_work_is_read_once_with_no_dry_run_and_no_list_of_its_resources():
    session = session_on(upgrade())
    requests = spied(session)
    assert found(session) == found(session) == []
    assert requests == [("get", "ConfigMap"), ("list", "ResourceQuota")]


def test_no_bundle_is_read_where_no_plan_waits():
    session = session_on(upgrade(CHANGED))
    session.source.cluster.patch(PLAN, {"spec": {"approved": True}})
    requests = spied(session)
    assert (found(session), requests) == ([], [])


def test_the_warning_goes_when_its_cause_does():
    session = session_on(upgrade(version(installModes=[{"type": "AllNamespaces", "supported": True}])))
    assert found(session)
    changes = {"spec": {"targetNamespaces": None}}
    session.source.cluster.patch(Key(kinds.OPERATOR_GROUP, HOME, "group"), changes)
    assert found(session) == []


def test_a_bundle_that_may_not_be_read_is_a_notice():
    def forbidden(*_):
        raise ApiError(403, "Forbidden", "configmaps is forbidden")

    session = session_on(upgrade(CHANGED))
    session.source.dynamic.get = forbidden
    assert found(session) == []
    assert any("configmaps is forbidden" in notice for notice in session.snapshot().notices)
