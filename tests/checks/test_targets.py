import pytest

from console.model import kinds
from tests.builders import HOME, READ_PODS, copy_of, csv, deployment, grant, namespace, operator_group
from tests.observed import Observed, found

OPERATOR = csv(rules=[READ_PODS])
RBAC = (kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING)
LISTED = (OPERATOR, operator_group(targets=["a"]), namespace("a"), copy_of(OPERATOR, "a"))
DENIED, UNWATCHED = "target-rbac-missing", "target-not-watched"


def watch_namespace(value=None, field=None):
    source = {"valueFrom": {"fieldRef": {"fieldPath": field}}} if field else {"value": value}
    return [{"name": "WATCH_NAMESPACE", **source}]


def test_a_global_operator_needs_its_permissions_cluster_wide():
    (finding,) = found(DENIED, OPERATOR, operator_group(), *grant(HOME), read=RBAC)
    assert "ServiceAccount operator lacks get, list on pods." in finding.evidence


def test_a_listed_target_needs_them_there():
    (finding,) = found(DENIED, *LISTED, *grant("a", [{**READ_PODS, "verbs": ["get"]}]), read=RBAC)
    assert "ServiceAccount operator lacks list on pods." in finding.evidence
    assert [ref.key.name for ref in finding.related] == ["a"]


@pytest.mark.parametrize(
    "granted",
    [
        grant("a"),
        grant(),
        grant("a", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}]),
        grant("a", subject={"kind": "Group", "name": f"system:serviceaccounts:{HOME}"}),
        grant("a", subject={"kind": "User", "name": f"system:serviceaccount:{HOME}:operator"}),
        (*grant("a", [{**READ_PODS, "verbs": ["get"]}]), *grant(None, [{**READ_PODS, "verbs": ["list"]}])),
    ],
)
def test_any_binding_may_grant_them(granted):
    assert not found(DENIED, *LISTED, *granted, read=RBAC)


def test_a_binding_for_someone_else_grants_nothing():
    other = {"kind": "ServiceAccount", "name": "operator", "namespace": "elsewhere"}
    assert found(DENIED, *LISTED, *grant("a", subject=other), read=RBAC)


@pytest.mark.parametrize("unread", [kinds.ROLE_BINDING, kinds.CLUSTER_ROLE_BINDING])
def test_bindings_that_were_not_read_may_grant_them(unread):
    assert not found(DENIED, *LISTED, read=RBAC, unread=[unread])


def test_a_bound_role_that_was_not_read_may_grant_them():
    assert not found(DENIED, *LISTED, grant("a")[1], read=RBAC, unread=[kinds.ROLE])


def test_rights_that_are_missing_with_the_copy_are_its_consequence():
    observed = Observed(*LISTED[:3], read=RBAC)
    assert observed.active(DENIED)[0].caused_by == observed.active("copied-csv-missing")[0].id


def test_an_annotation_that_differs_from_the_targets():
    (finding,) = found(UNWATCHED, OPERATOR, operator_group(), deployment(OPERATOR, targets=HOME))
    assert "all namespaces" in finding.message


@pytest.mark.parametrize("env", [watch_namespace(HOME), watch_namespace(field="metadata.namespace")])
def test_a_pinned_watch_namespace(env):
    (finding,) = found(UNWATCHED, OPERATOR, operator_group(), deployment(OPERATOR, targets="", env=env))
    assert finding.remedies == ("unpin-watch-namespace",)


@pytest.mark.parametrize(
    ("targets", "annotation", "env"),
    [
        (None, "", watch_namespace(field="metadata.annotations['olm.targetNamespaces']")),
        (None, "", watch_namespace("")),
        (None, None, []),
        (["a", "b"], "b,a", watch_namespace("a, b, c")),
        ([HOME], HOME, watch_namespace(field="metadata.namespace")),
    ],
)
def test_an_operator_that_watches_all_its_targets(targets, annotation, env):
    workload = deployment(OPERATOR, targets=annotation, env=env)
    assert not found(UNWATCHED, OPERATOR, operator_group(targets=targets), workload)


def test_the_annotation_may_follow_a_change_of_targets_a_little_later():
    observed = Observed(*LISTED, deployment(OPERATOR, targets="a")).modify(operator_group(targets=["a", "b"]))
    assert not observed.wait(30).ever(UNWATCHED)
    assert observed.wait(35).active(UNWATCHED)
