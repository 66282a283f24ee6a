"""OperatorGroups: their number, their targets, their annotations and the ServiceAccount that they install with."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank

_LIST = "get operatorgroups -n {namespace} -o yaml"
_GROUP = "the namespace's OperatorGroup"

ERRORS = (
    KnownError(
        "operatorgroup-missing",
        (
            "no operator group found",
            "with no operatorgroups",
            "found 0 operatorgroups",
            "OperatorGroup in the namespace, found 0",
            "NoOperatorGroup",
        ),
        "The namespace[ {namespace}] has no OperatorGroup, so OLM installs nothing in it.",
        "Create one OperatorGroup in the namespace, with target namespaces that the operator's install modes support. "
        "OLM then continues by itself.",
        origin=Origin.RESOLVER,
        culprit="[Namespace {namespace}]",
        code=codes.OPERATORGROUP_MISSING,
    ),
    KnownError(
        "operatorgroup-multiple",
        (
            "more than one operator group",
            "with multiple operatorgroups",
            "Multiple OperatorGroup",
            "found {number} operatorgroups in namespace",
            "found {number} operatorgroups, expected 1",
            "OperatorGroup in the namespace, found {number}",
            "TooManyOperatorGroups",
        ),
        "The namespace[ {namespace}] has more than one OperatorGroup, and OLM needs exactly one.",
        "Keep the OperatorGroup that the installed operators have been running under, and delete the others.",
        origin=Origin.RESOLVER,
        culprit="[Namespace {namespace}]",
        code=codes.OPERATORGROUP_MULTIPLE,
        command=_LIST,
    ),
    KnownError(
        "install-mode-unsupported",
        ("{mode} InstallModeType not supported",),
        "The OperatorGroup's target namespaces need the install mode {mode}, which the operator does not support.",
        "Compare the OperatorGroup with the CSV's spec.installModes. For AllNamespaces, the OperatorGroup must have "
        "no spec.targetNamespaces and no selector. For OwnNamespace, it must list only its own namespace. If other "
        "operators use this OperatorGroup, install this operator in another namespace instead.",
        origin=Origin.CSV,
        culprit=_GROUP,
        code=codes.INSTALL_MODE_UNSUPPORTED,
        command=_LIST,
    ),
    KnownError(
        "targets-none",
        ("no targetNamespaces are matched", "cannot configure to watch zero namespaces", "NoTargetNamespaces"),
        "The OperatorGroup selects no namespace, so the operator has nothing to watch.",
        "Label a namespace so that the OperatorGroup's spec.selector matches it, or change the selector.",
        origin=Origin.CSV,
        culprit=_GROUP,
        command=_LIST,
    ),
    KnownError(
        "targets-mixed",
        ("TargetNamespaces cannot contain NamespaceAll", "NamespaceAll found when"),
        "The OperatorGroup's spec.targetNamespaces contains an empty name.",
        "Remove the empty entry. To target all namespaces, remove spec.targetNamespaces altogether.",
        origin=Origin.CSV,
        culprit=_GROUP,
    ),
    KnownError(
        "targets-not-annotated",
        ("csv missing olm.targetNamespaces annotation",),
        "The CSV lacks the annotation olm.targetNamespaces, which OLM copies from the OperatorGroup.",
        "Check that the OperatorGroup has status.namespaces, and that no other tool removes annotations from the CSV.",
        origin=Origin.CSV,
        command=_LIST,
    ),
    KnownError(
        "provided-apis-static",
        ("static provided api operatorgroup cannot be modified", "CannotModifyStaticOperatorGroupProvidedAPIs"),
        "The OperatorGroup has spec.staticProvidedAPIs, and its list of APIs does not fit this operator.",
        "Install the operator in another namespace, or add its APIs to the OperatorGroup's annotation "
        "olm.providedAPIs.",
        origin=Origin.CSV,
        culprit=_GROUP,
    ),
    KnownError(
        "groups-intersect",
        ("intersecting operatorgroups provide the same apis", "InterOperatorGroupOwnerConflict"),
        "An operator in another namespace already provides the same APIs to some of the same target namespaces.",
        "Find the other OperatorGroup whose annotation olm.providedAPIs lists those APIs. Keep one of the two "
        "installations, or give the two OperatorGroups targets that do not overlap.",
        origin=Origin.CSV,
        code=codes.API_OWNER_CONFLICT,
        command="get operatorgroups -A -o yaml",
    ),
    KnownError(
        "group-account-missing",
        (
            "please make sure the service account exists. sa={name} operatorgroup={namespace}/{group}",
            "ServiceAccount {name} not found",
        ),
        "The OperatorGroup[ {group}] installs operators with ServiceAccount {name}, which OLM cannot find.",
        "Create ServiceAccount {name}[ in namespace {namespace}] with the permissions to install the operator, or "
        "remove spec.serviceAccountName from the OperatorGroup.",
        origin=Origin.RETRYING_PLAN,
        culprit="ServiceAccount {name}",
    ),
    KnownError(
        "group-account-token",
        (
            "the service account does not have any API secret sa={namespace}/{name}",
            "the secret does not have any API token sa={namespace}/{name}",
            "API secret associated with the service account sa={namespace}/{name}",
            "token from TokenRequest API for sa={namespace}/{name}",
        ),
        "OLM cannot get a token for ServiceAccount {name}, with which the OperatorGroup installs operators.",
        "Create a Secret of the type kubernetes.io/service-account-token for {name} in namespace {namespace}. Since "
        "version 1.24, Kubernetes no longer creates one.",
        origin=Origin.RETRYING_PLAN,
        culprit="ServiceAccount {name}",
    ),
    KnownError(
        "unpack-annotation-invalid",
        ("failed to parse unpack {which} annotation({annotation}: {value*})",),
        "The OperatorGroup's annotation {annotation} is {value}, which is not a duration. OLM stops working on the "
        "whole namespace.",
        "Set the annotation to a duration with a unit, such as 10m, or remove it.",
        origin=Origin.RESOLVER,
        culprit=_GROUP,
        code=codes.NAMESPACE_FROZEN,
    ),
    KnownError(
        "group-unsupported",
        ("UnsupportedOperatorGroup",),
        "The operator's install modes do not support the OperatorGroup's target namespaces.",
        "Compare the OperatorGroup's targets with the CSV's spec.installModes, and change the OperatorGroup.",
        origin=Origin.CSV,
        rank=Rank.GENERAL,
        culprit=_GROUP,
        code=codes.INSTALL_MODE_UNSUPPORTED,
        command=_LIST,
    ),
)
