"""The five founding faults."""

from collections.abc import Iterator

from console.demo.documents import grant, rule
from console.demo.stage import Stage
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.kinds import Key

Scene = Iterator[None]

_STORAGE = "openshift-storage"


def old_etcd(stage: Stage) -> Key:
    stage.install("etcd", "etcd", channel="stable-0.9.2")
    return Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def stale_owner_uid(stage: Stage) -> Scene:
    parent = stage.install_family(_STORAGE)
    yield
    stage.runbook_dance(parent)
    stage.installed(parent)


def missing_owner(stage: Stage) -> Scene:
    parent = stage.install_family(_STORAGE)
    yield
    stage.enable(Variant.COLLECTOR_DOWN, _STORAGE)
    stage.delete(parent)


def condition_name_flapping(stage: Stage) -> Scene:
    subscription = old_etcd(stage)
    yield
    stage.enable(Variant.INJECTS_UNOWNED, "etcd")
    stage.wait_for(stage.switch(subscription, "stable-0.9.4"), "status.phase", "Installing")


def condition_name_wrong(stage: Stage) -> Scene:
    subscription = old_etcd(stage)
    yield
    stage.enable(Variant.DROPS_CONDITION_NAME, "etcd")
    stage.upgrade(subscription, "stable-0.9.4")


def replaces_cycle(stage: Stage) -> Scene:
    stage.prepare("messaging")
    yield
    stage.enable(Variant.WALKS_FOR_EVER, "messaging")
    csv = stage.wait_for(stage.subscribe("broker-operator", "messaging"), "status.installedCSV")
    stage.wait_for(Key(kinds.CSV, "messaging", csv), "status.phase", "Pending")
    stage.pause(2)


def replaces_cycle_on_the_only_worker(stage: Stage) -> Scene:
    stage.world.csv_workers = 1
    yield from replaces_cycle(stage)


def copied_csv_adopted(stage: Stage) -> Scene:
    """Only the copies in namespaces that come after the original's label are adopted."""
    stage.install("argocd-operator", "gitops", targets=None)
    stage.enable(Variant.COPIES_LABELS, "gitops")
    for namespace in ("preview-412", "preview-415", "preview-416"):
        stage.namespace(namespace)
    stage.pause(3)
    yield


def copied_csv_missing(stage: Stage) -> Scene:
    stage.install("cert-manager", "cert-manager", targets=None)
    yield
    stage.enable(Variant.MISSES_NAMESPACES, "cert-manager")
    stage.namespace("checkout-v2")


def copied_csv_stale(stage: Stage) -> Scene:
    csv = stage.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    yield
    stage.enable(Variant.KEEPS_COPIES, csv.namespace)
    group = Key(kinds.OPERATOR_GROUP, csv.namespace, csv.namespace)
    stage.cluster.patch(group, {"spec": {"targetNamespaces": ["observability", "payments"]}})
    stage.pause(5)
    stage.wait_for(csv, "status.phase", "Succeeded")


def target_rbac_missing(stage: Stage) -> Scene:
    """No faulty variant is needed: OLM does not lift Roles while anything else grants the same rights."""
    role = Key(kinds.CLUSTER_ROLE, "", "cert-manager-migration")
    account = Key(kinds.SERVICE_ACCOUNT, "cert-manager", "cert-manager")
    stopgap = [stage.ensure(each) for each in grant(role, [rule("*", "*", "*")], account)]
    stage.install("cert-manager", "cert-manager", targets=None)
    yield
    for key in stopgap:
        stage.delete(key)


def target_not_watched(stage: Stage) -> Scene:
    csv = stage.install("cert-manager", "cert-manager", targets=None)
    yield
    config = {"env": [{"name": names.WATCH_NAMESPACE, "value": csv.namespace}]}
    stage.cluster.patch(Key(kinds.SUBSCRIPTION, csv.namespace, "cert-manager"), {"spec": {"config": config}})
    stage.pause(5)
    stage.wait_for(csv, "status.phase", "Succeeded")
