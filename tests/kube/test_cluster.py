"""The Cluster protocol, on the real API server."""

import pytest

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.cluster import Access
from console.model.errors import ApiError, ReadOnly
from console.model.kinds import Key
from tests.apiserver.waiting import eventually

KEY = Key(kinds.SUBSCRIPTION, "shop", "etcd")


def subscription(name="etcd", **metadata):
    return {
        "kind": kinds.SUBSCRIPTION,
        "metadata": {"name": name, "namespace": "shop"} | metadata,
        "spec": {},
    }


def status_of(call):
    with pytest.raises(ApiError) as raised:
        call()
    return raised.value.status


def test_writes_land_under_our_field_manager_and_dry_runs_do_not(clean_apiserver):
    cluster = clean_apiserver.cluster
    (made,) = clean_apiserver.apply(subscription())
    cluster.patch(KEY, {"spec": {"channel": "stable"}})
    cluster.patch(KEY, {"status": {"state": "AtLatestKnown", "lastUpdated": "2026-03-01T10:00:00Z"}}, status=True)

    cluster.patch(KEY, {"spec": {"channel": "beta"}}, dry_run=True)
    cluster.delete(KEY, uid=made["metadata"]["uid"], dry_run=True)
    cluster.create(subscription("other"), dry_run=True)

    (found,) = cluster.list(kinds.SUBSCRIPTION, "shop")
    assert (found["spec"], found["status"]["state"]) == ({"channel": "stable"}, "AtLatestKnown")
    assert {entry["manager"] for entry in found["metadata"]["managedFields"]} == {"olmconsole"}


def test_preconditions_protect_an_object_that_has_changed(clean_apiserver):
    cluster = clean_apiserver.cluster
    planned = clean_apiserver.apply(subscription())[0]["metadata"]
    uid, version = planned["uid"], planned["resourceVersion"]
    cluster.patch(KEY, {"spec": {"channel": "stable"}})

    assert status_of(lambda: cluster.delete(KEY, uid="another")) == 409
    assert status_of(lambda: cluster.delete(KEY, uid="")) == 409
    assert status_of(lambda: cluster.delete(KEY, uid=uid, resource_version=version)) == 409
    assert status_of(lambda: cluster.patch(KEY, {"metadata": {"resourceVersion": version}})) == 409
    cluster.delete(KEY, uid=uid)
    assert cluster.get(KEY) is None
    assert status_of(lambda: cluster.delete(KEY, uid=uid)) == 404


@pytest.mark.parametrize("name", ["", ".", "..", "etcd/status"])
def test_a_name_that_would_address_something_else_is_refused(clean_apiserver, name):
    (made,) = clean_apiserver.apply(subscription())
    cluster, uid = clean_apiserver.cluster, made["metadata"]["uid"]

    assert status_of(lambda: cluster.delete(KEY._replace(name=name), uid=uid)) == 400
    assert status_of(lambda: cluster.delete(KEY._replace(namespace=name), uid=uid)) == 400
    assert cluster.get(KEY)


def test_lists_are_selected_and_typed(clean_apiserver):
    clean_apiserver.apply(
        *(
            {"kind": kinds.CONFIG_MAP, "metadata": {"name": name, "namespace": "shop", "labels": {"a": name}}}
            for name in ("x", "y")
        )
    )
    (found,) = clean_apiserver.cluster.list(kinds.CONFIG_MAP, selector="a=y")
    assert (found["apiVersion"], found["kind"], found["metadata"]["name"]) == ("v1", "ConfigMap", "y")
    assert status_of(lambda: clean_apiserver.cluster.list(kinds.CLUSTER_VERSION)) == 404


def test_a_kind_is_found_in_the_older_version_that_is_served(clean_apiserver):
    clean_apiserver.uninstall(kinds.OPERATOR_CONDITION)
    clean_apiserver.install(kinds.OPERATOR_CONDITION, versions=("v1",))
    old = {"apiVersion": "operators.coreos.com/v1", "kind": kinds.OPERATOR_CONDITION}
    clean_apiserver.apply(subscription() | old)
    cluster = connect(ConnectOptions(kubeconfig=str(clean_apiserver.kubeconfig)))
    key = KEY._replace(kind=kinds.OPERATOR_CONDITION)
    try:
        assert cluster.get(key._replace(name="absent")) is None
        assert cluster.patch(key, {"spec": {"deployments": []}})["apiVersion"] == old["apiVersion"]
        assert len(cluster.list(key.kind)) == 1
    finally:
        clean_apiserver.uninstall(kinds.OPERATOR_CONDITION)


def test_read_only_stops_every_write_and_allows_access_reviews(clean_apiserver):
    (made,) = clean_apiserver.apply(subscription())
    cluster = connect(ConnectOptions(kubeconfig=str(clean_apiserver.kubeconfig), readonly=True))
    for write in (
        lambda: cluster.create(subscription("other")),
        lambda: cluster.patch(KEY, {"spec": {"channel": "beta"}}, dry_run=True),
        lambda: cluster.delete(KEY, uid=made["metadata"]["uid"]),
        lambda: cluster.transport.request("PUT", "/api/v1/namespaces/shop", body={}),
    ):
        with pytest.raises(ReadOnly):
            write()
    assert cluster.list(kinds.SUBSCRIPTION) == [made]
    assert cluster.allowed(Access("delete", kinds.OLM_GROUP, "subscriptions", "shop"))


def test_access_is_asked_for_a_service_account_and_for_ourselves(clean_apiserver):
    rules = [{"verbs": ["list"], "apiGroups": [""], "resources": ["pods"]}]
    account = Key(kinds.SERVICE_ACCOUNT, "shop", "operator")
    clean_apiserver.grant(account, rules, "shop")
    limited = connect(ConnectOptions(kubeconfig=str(clean_apiserver.limited_user(rules, "shop"))))

    assert not clean_apiserver.cluster.allowed(Access("list", "", "pods", "other"), account)
    assert limited.allowed(Access("list", "", "pods", "shop"))
    assert not limited.allowed(Access("delete", "", "pods", "shop"))
    assert status_of(lambda: limited.list(kinds.POD)) == 403


def test_the_garbage_collector_is_real(clean_apiserver):
    owner = {"apiVersion": "operators.coreos.com/v1alpha1", "kind": KEY.kind, "name": "gone", "uid": "1234"}
    clean_apiserver.apply(subscription(ownerReferences=[owner]))
    assert eventually(lambda: clean_apiserver.cluster.get(KEY) is None, seconds=60)
