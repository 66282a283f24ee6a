"""Pods that get no node, no network or no volume, or that their node evicts."""

from console.olm.messages.known_error import KnownError, Rank

_NO_NODE = ("nodes are available: {detail*} preemption:", "nodes are available: {detail*}")

ERRORS = (
    KnownError(
        "volume-unbound",
        ("unbound immediate PersistentVolumeClaims", 'persistentvolumeclaim "{name}" not found'),
        "The pod waits for a PersistentVolumeClaim[ {name}] that is missing or not bound.",
        "Create the claim, or check that the cluster has a default StorageClass that can provision it.",
        command="get persistentvolumeclaims -n {namespace}",
    ),
    KnownError(
        "nodes-full",
        ("Insufficient {resource}", "Too many {resource}"),
        "No node that the pod may use has room for it: {detail}.",
        "Add a node, free capacity on one, or lower the pod's requests.",
        within=_NO_NODE,
    ),
    KnownError(
        "nodes-anti-affinity",
        ("anti-affinity rules", "topology spread constraints", "didn't have free ports"),
        "The pod may not share a node with pods that are already running: {detail}.",
        "Add a node that fits. If the old pod of the same Deployment is in the way, delete that pod.",
        within=_NO_NODE,
    ),
    KnownError(
        "nodes-not-selected",
        ("didn't match Pod's node affinity", "didn't match node selector"),
        "No available node matches the pod's node selector or affinity: {detail}.",
        "Label a node so that it matches, or change the pod's node selector or affinity.",
        within=_NO_NODE,
        command="get nodes --show-labels",
    ),
    KnownError(
        "nodes-tainted",
        ("untolerated taint", "had taint", "had taints", "were unschedulable"),
        "The nodes are cordoned, or have taints that the pod does not tolerate: {detail}.",
        "Uncordon a node or remove its taint, or add a toleration to the pod.",
        within=_NO_NODE,
    ),
    KnownError(
        "nodes-unavailable",
        (*_NO_NODE, "no nodes available to schedule pods"),
        "The scheduler finds no node for the pod[: {detail}].",
        "Add a node that fits, or relax the pod's requests, node selector or tolerations.",
        rank=Rank.GENERAL,
    ),
    KnownError(
        "pod-network-failed",
        (
            "failed to setup network for sandbox {detail*}",
            "failed to create pod network sandbox {detail*}",
            "network is not ready: {detail*}",
        ),
        "The node cannot set up the pod's network: {detail}.",
        "Check the network plugin's pod on that node, and whether the node has free pod IP addresses.",
    ),
    KnownError(
        "pod-evicted",
        ("The node was low on resource: {resource}", "The node had condition: [{resource}]"),
        "The node evicted the pod because it is under pressure ({resource}).",
        "Free that resource on the node, or raise the pod's requests so that it is placed on a node with room.",
    ),
)
