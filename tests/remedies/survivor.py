"""A child with a stale owner UID that the garbage collector leaves alone."""

from console.model import kinds
from console.model.kinds import Key

PARENT = Key(kinds.SUBSCRIPTION, "etcd", "etcd")
CHILD = Key(kinds.SUBSCRIPTION, "etcd", "grafana-operator")
# The collector cannot tell that an owner of a kind that is not served is absent.
KEEPER = {"apiVersion": "gone.example/v1", "kind": "Keeper", "name": "keeper", "uid": "kept"}


def leave_a_survivor(admin):
    admin.install(PARENT.name, PARENT.namespace)
    admin.install(CHILD.name, CHILD.namespace)
    stale = {"apiVersion": "operators.coreos.com/v1alpha1", "kind": PARENT.kind, "name": PARENT.name, "uid": "old"}
    admin.cluster.patch(CHILD, {"metadata": {"ownerReferences": [stale, KEEPER]}})
