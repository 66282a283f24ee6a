"""The fixes for the default demo's faults, done by hand as a person would with kubectl."""

from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of
from console.olm.v0.copies import component_label

PARENT = Key(kinds.SUBSCRIPTION, "openshift-storage", "odf-operator")
BROKER = Key(kinds.CSV, "messaging", "broker-operator.v7.9.1")


def restart_parent(olm):
    olm.delete(olm.pod(PARENT.namespace, "name=odf-operator"))


def withdraw_old_condition(olm):
    olm.cluster.patch(Key(kinds.OPERATOR_CONDITION, "etcd", "etcdoperator.v0.9.2"), {"spec": {"deployments": []}})


def remove_replaces(olm):
    olm.cluster.patch(BROKER, {"spec": {"replaces": None}})


def restart_olm_operator(olm):
    olm.delete(olm.pod("olm", f"app={names.OLM_OPERATOR}"))


def disown_copies(olm):
    label = component_label("argocd-operator", "gitops")
    for copy in olm.cluster.list(kinds.CSV, selector=f"{label},{names.COPIED_FROM}"):
        olm.cluster.patch(key_of(copy), {"metadata": {"labels": {label: None}}})


def resync_group(olm):
    group = Key(kinds.OPERATOR_GROUP, "cert-manager", "cert-manager")
    olm.cluster.patch(group, {"metadata": {"annotations": {"example/resync": "1"}}})
