"""Faults that come of a bug in OLM or in an operator, or that leave no trace in a status."""

from collections.abc import Iterator

from console.demo.admin import ClusterAdmin
from console.demo.documents import grant, rule
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.kinds import Key

FaultSteps = Iterator[None]  # Builds the healthy state, yields, and then causes the fault.

_STORAGE = "openshift-storage"


def old_etcd(admin: ClusterAdmin) -> Key:
    admin.install("etcd", "etcd", channel="stable-0.9.2")
    return Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def stale_owner_uid(admin: ClusterAdmin) -> FaultSteps:
    parent = admin.install_family(_STORAGE)
    yield
    admin.runbook_dance(parent)
    admin.installed(parent)


def missing_owner(admin: ClusterAdmin) -> FaultSteps:
    parent = admin.install_family(_STORAGE)
    yield
    admin.enable(Variant.COLLECTOR_DOWN, _STORAGE)
    admin.delete(parent)


def condition_name_flapping(admin: ClusterAdmin) -> FaultSteps:
    subscription = old_etcd(admin)
    yield
    admin.enable(Variant.INJECTS_UNOWNED, "etcd")
    admin.wait_for(admin.switch(subscription, "stable-0.9.4"), "status.phase", "Installing")


def condition_name_wrong(admin: ClusterAdmin) -> FaultSteps:
    subscription = old_etcd(admin)
    yield
    admin.enable(Variant.DROPS_CONDITION_NAME, "etcd")
    admin.upgrade(subscription, "stable-0.9.4")


def replaces_cycle(admin: ClusterAdmin) -> FaultSteps:
    admin.prepare("messaging")
    yield
    admin.enable(Variant.WALKS_FOR_EVER, "messaging")
    csv = admin.wait_for(admin.subscribe("broker-operator", "messaging"), "status.installedCSV")
    admin.wait_for(Key(kinds.CSV, "messaging", csv), "status.phase", "Pending")
    admin.pause(2)


def replaces_cycle_on_the_only_worker(admin: ClusterAdmin) -> FaultSteps:
    admin.world.csv_workers = 1
    yield from replaces_cycle(admin)


def copied_csv_adopted(admin: ClusterAdmin) -> FaultSteps:
    """Only the copies in namespaces that come after the original's label are adopted."""
    admin.install("argocd-operator", "gitops", targets=None)
    admin.enable(Variant.COPIES_LABELS, "gitops")
    for namespace in ("preview-412", "preview-415", "preview-416"):
        admin.namespace(namespace)
    admin.pause(3)
    yield


def copied_csv_missing(admin: ClusterAdmin) -> FaultSteps:
    admin.install("cert-manager", "cert-manager", targets=None)
    yield
    admin.enable(Variant.MISSES_NAMESPACES, "cert-manager")
    admin.namespace("checkout-v2")


def copied_csv_stale(admin: ClusterAdmin) -> FaultSteps:
    csv = admin.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    yield
    admin.enable(Variant.KEEPS_COPIES, csv.namespace)
    group = Key(kinds.OPERATOR_GROUP, csv.namespace, csv.namespace)
    admin.cluster.patch(group, {"spec": {"targetNamespaces": ["observability", "payments"]}})
    admin.pause(5)
    admin.wait_for(csv, "status.phase", "Succeeded")


def target_rbac_missing(admin: ClusterAdmin) -> FaultSteps:
    """No faulty variant is needed: OLM does not lift Roles while anything else grants the same permissions."""
    role = Key(kinds.CLUSTER_ROLE, "", "cert-manager-migration")
    account = Key(kinds.SERVICE_ACCOUNT, "cert-manager", "cert-manager")
    stopgap = [admin.ensure(document) for document in grant(role, [rule("*", "*", "*")], account)]
    admin.install("cert-manager", "cert-manager", targets=None)
    yield
    for key in stopgap:
        admin.delete(key)


def target_not_watched(admin: ClusterAdmin) -> FaultSteps:
    csv = admin.install("cert-manager", "cert-manager", targets=None)
    yield
    config = {"env": [{"name": names.WATCH_NAMESPACE, "value": csv.namespace}]}
    admin.cluster.patch(Key(kinds.SUBSCRIPTION, csv.namespace, "cert-manager"), {"spec": {"config": config}})
    admin.pause(5)
    admin.wait_for(csv, "status.phase", "Succeeded")
