import pytest

from console.demo.documents import grant, rule
from console.model import kinds
from console.model.cluster import Access
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.exclusive  # Another scenario's new namespace would have OLM lift them.
@fixes("target-rbac-missing", "grant-target-rbac")
def test_roles_were_never_lifted(scenario):
    """OLM does not lift a global operator's Roles while anything else grants the same permissions."""
    admin, account = scenario.admin, Key(kinds.SERVICE_ACCOUNT, scenario.namespace, scenario.name("app"))
    role = Key(kinds.CLUSTER_ROLE, "", scenario.name("migration"))
    stopgap = [admin.ensure(document) for document in grant(role, [rule("*", "*", "*")], account)]
    subscription = scenario.install(targets=None)
    admin.pause(15)
    for key in stopgap:
        admin.delete(key)
    admin.wait(lambda: not admin.cluster.allowed(Access("get", "", "pods", "default"), account), "the denial")

    scenario.fix("target-rbac-missing", "grant-target-rbac")

    assert admin.cluster.allowed(Access("get", "", "pods", "default"), account)
    scenario.assert_working(subscription)
