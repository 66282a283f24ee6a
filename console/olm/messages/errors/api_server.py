"""Requests that the API server does not authorize, and its temporary failures."""

from console.olm.messages.known_error import PLANS, KnownError, Origin, Rank, Retry

_CANNOT = (
    'User "{user}" cannot {verb} resource "{resource}" in API group "{group}"',
    'User "{user}" cannot {verb} resource "{resource}"',
)
_MAY_NOT = "{user} is not allowed to {verb} {resource}[ in the API group {group}]."
_SCOPED = "the ServiceAccount that the OperatorGroup names in spec.serviceAccountName"
_OF_INSTALLER = (
    "If the message is from a ClusterExtension (OLM v1), the account is the one in its spec.serviceAccount: bind a "
    "role with those rules to it, and OLM v1 tries again by itself."
)

ERRORS = (
    KnownError(
        "olm-forbidden",
        _CANNOT,
        f"OLM's own ServiceAccount has lost a permission: {_MAY_NOT}",
        "Restore OLM's ClusterRole and ClusterRoleBinding from the manifests of its release.",
        origin=Origin.PLAN,
        culprit="{user}",
        within=(':olm-operator-serviceaccount" cannot',),
    ),
    KnownError(
        "rbac-escalation",
        ('user "{user}" ... is attempting to grant RBAC permissions not currently held: {detail*}',),
        "{user} may not grant the operator permissions that it does not hold itself: {detail}.",
        f"Grant those permissions, or the verbs escalate and bind on roles, to {_SCOPED}.",
        origin=Origin.RETRYING_PLAN,
        culprit="{user}",
        or_in_v1=_OF_INSTALLER,
    ),
    KnownError(
        "owner-reference-forbidden",
        ("cannot set blockOwnerDeletion", "cannot set an ownerRef on a resource you can't delete"),
        "The cluster enforces permissions on owner references, and the account that writes {kind|the object}[ {name}] "
        "lacks them.",
        "Allow that account to delete the object, and to update the finalizers subresource of its owner.",
        origin=Origin.RETRYING_PLAN,
    ),
    KnownError(
        "scoped-account-forbidden",
        _CANNOT,
        _MAY_NOT,
        "Grant that permission to the account. If the OperatorGroup names the account in spec.serviceAccountName, you "
        "can also remove that field, so that OLM installs with its own permissions.",
        origin=Origin.PLAN,
        culprit="{user}",
        only_in=(*PLANS, Origin.CSV),
    ),
    KnownError(
        "forbidden",
        _CANNOT,
        _MAY_NOT,
        "Grant that permission to the account. If it is an operator's account, first check that the OperatorGroup "
        "targets the namespaces that the operator watches, because OLM grants permissions only there.",
        rank=Rank.GENERAL,
        culprit="{user}",
        or_in_v1=_OF_INSTALLER,
    ),
    KnownError(
        "etcd-full",
        ("database space exceeded",),
        "The cluster's etcd database is full, so the API server refuses every write.",
        "Compact and defragment etcd, and then clear its alarm.",
        origin=Origin.PLAN,
    ),
    KnownError(
        "write-conflict",
        ("the object has been modified", "StorageError: invalid object"),
        "Something else changed the object while OLM was writing it. This is usually temporary.",
        "If it keeps happening, look in the object's metadata.managedFields for the controller that competes with OLM.",
        origin=Origin.PLAN,
        retry=Retry.NOW,
    ),
    KnownError(
        "object-being-deleted",
        ("object is being deleted: {detail*}", "while custom resource definition is terminating"),
        "An earlier object of the same name, or its CRD, is still being deleted[: {detail}].",
        "Wait until it is gone. If it stays, its finalizers name the controller that has to release it.",
        origin=Origin.PLAN,
    ),
    KnownError(
        "object-exists",
        ('{kind} "{name}" already exists',),
        "OLM tried to create {kind} {name}, which already exists. This is usually a race that ends by itself.",
        "If it keeps happening, check who owns the object. OLM does not see objects that lack its label olm.managed.",
        origin=Origin.PLAN,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
        culprit="{kind} {name}",
    ),
    KnownError(
        "catalog-secret-missing",
        ("secret {name} does not exist", "error getting pull secret from olm namespace {name}"),
        "OLM cannot read the pull secret[ {name}] that the CatalogSource lists in spec.secrets.",
        "Create the Secret in OLM's global catalog namespace, or remove it from spec.secrets.",
        origin=Origin.PLAN,
        culprit="Secret {name}",
    ),
    KnownError(
        "api-server-busy",
        (
            "etcdserver: {detail*}",
            "the server has received too many requests",
            "Too many requests",
            "the server was unable to return a response in the time allotted",
            "Timeout: request did not complete",
            "client rate limiter Wait returned an error",
            "apiserver is shutting down",
        ),
        "The API server or etcd was overloaded or restarting[: {detail}]. This is usually temporary.",
        "If it keeps happening, check the health of the control plane.",
        origin=Origin.PLAN,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "api-server-connection-lost",
        ("connection reset", "connection refused", "client connection lost", "i/o timeout", "unexpected EOF"),
        "OLM lost its connection to the API server[ at {address}]. This is usually temporary.",
        "If it keeps happening, check the health of the control plane, and the network between OLM and it.",
        origin=Origin.PLAN,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
        only_in=(*PLANS, Origin.CSV, Origin.RESOLVER),
    ),
)
