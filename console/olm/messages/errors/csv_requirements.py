"""What a CSV waits for before OLM installs it."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_STATUS = "get clusterserviceversions -n {namespace} -o yaml"
_FAILED_PLAN = "If the operator's InstallPlan failed, fix that first."


def _unmet(id: str, patterns: tuple[str, ...], explanation: str, next_step: str) -> KnownError:
    return KnownError(id, patterns, explanation, next_step, origin=Origin.CSV, code=codes.REQUIREMENTS_NOT_MET)


ERRORS = (
    _unmet(
        "kubernetes-too-old",
        ("minKubeVersion ({wanted}) > server version ({actual})",),
        "The operator needs Kubernetes {wanted}, and the cluster reports {actual}.",
        "Upgrade the cluster, or install an earlier version of the operator. A reinstall will not help.",
    ),
    KnownError(
        "min-kube-version-invalid",
        ("CSV version parsing error",),
        "The CSV's spec.minKubeVersion is not a full version such as 1.28.0.",
        "Use another version of the operator, and report this to its author.",
        origin=Origin.CSV,
        retry=Retry.NEVER,
        code=codes.REQUIREMENTS_NOT_MET,
    ),
    _unmet(
        "server-version-unknown",
        ("Server version discovery error", "Server version parsing error"),
        "OLM cannot read the version of the API server, so it cannot check the CSV's minKubeVersion.",
        "Check that `kubectl version` works, and read the log of olm-operator.",
    ),
    _unmet(
        "crd-not-established",
        ("CRD is present but the Established condition is False",),
        "A CRD that the operator needs exists, but the API server does not serve it.",
        "Read the CRD's NamesAccepted condition. Another CRD in its group may have the same kind or short name.",
    ),
    _unmet(
        "crd-version-not-served",
        ("CRD version not served",),
        "A CRD that the operator needs exists, but not in the version that the CSV names.",
        f"Check whether another installation has replaced the CRD with an older or newer one. {_FAILED_PLAN}",
    ),
    _unmet(
        "crd-not-updated",
        ("CRD installed alongside other CSV(s): {csv}",),
        "A CRD is still the one that was installed with {csv}. The InstallPlan of the new version has not updated it.",
        "Look at the InstallPlan of the new version: it has failed, or has not reached that step.",
    ),
    _unmet(
        "crd-missing",
        ("CRD is not present",),
        "A CRD that the operator needs does not exist.",
        "If another operator provides the CRD, install that one. If it is the operator's own CRD, only an InstallPlan "
        f"creates it, and `olmconsole check` shows how to restore it. {_FAILED_PLAN}",
    ),
    _unmet(
        "native-api-missing",
        ("Native API does not exist",),
        "The cluster does not serve an API that the CSV lists in spec.nativeAPIs.",
        "Install what provides that API, or use a version of the operator that is made for this cluster.",
    ),
    _unmet(
        "account-owned-by-other-csv",
        (
            "Service account is owned by another ClusterServiceVersion",
            "Service account is not owned by this",
            "Service account is stale",
        ),
        "The operator's ServiceAccount is owned by another CSV, and OLM lets only one CSV own it.",
        "If the owner is an earlier version of this operator, remove the ServiceAccount's owner references. If it is "
        "another operator, install one of the two in another namespace.",
    ),
    _unmet(
        "account-missing",
        ("Service account does not exist",),
        "The operator's ServiceAccount does not exist. Only its InstallPlan creates it, and only once.",
        f"`olmconsole check` shows how to restore the ServiceAccount from the plan. {_FAILED_PLAN}",
    ),
    _unmet(
        "permissions-missing",
        ("Policy rule not satisfied for service account",),
        "The operator's ServiceAccount lacks permissions that the CSV asks for.",
        f"`olmconsole check` lists the rules, and shows how to restore the roles and bindings. {_FAILED_PLAN}",
    ),
    KnownError(
        "requirements-not-met",
        (
            "one or more requirements couldn't be found",
            "requirements no longer met",
            "requirements not met",
            "requirements were not met",
            "RequirementsNotMet",
        ),
        "The CSV needs a CRD, an API, a ServiceAccount or a permission that is missing. This message does not say "
        "which.",
        f"Look for the entries in the CSV's status.requirementStatus that are not Present. {_FAILED_PLAN}",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        code=codes.REQUIREMENTS_NOT_MET,
        command=_STATUS,
    ),
    KnownError(
        "upgradeable-outdated",
        ("the operatorcondition status {status*} is outdated",),
        "The upgrade waits because the installed operator has not confirmed its Upgradeable condition since its "
        "OperatorCondition last changed.",
        "Check that the installed operator is running. If the upgrade is safe, set Upgradeable to True in the "
        "OperatorCondition's spec.overrides.",
        origin=Origin.CSV,
        culprit="the installed version",
        code=codes.UPGRADE_BLOCKED,
        command="get operatorconditions -n {namespace} -o yaml",
    ),
    KnownError(
        "not-upgradeable",
        (
            "the operator is not upgradeable: {detail*}",
            "operator is not upgradeable: {detail*}",
            "operator is not upgradeable",
        ),
        "The installed operator says that it must not be upgraded now[: {detail}].",
        "Resolve what the operator reports, and the upgrade continues by itself. To upgrade regardless, set "
        "Upgradeable to True in the OperatorCondition's spec.overrides.",
        origin=Origin.CSV,
        culprit="the installed version",
        code=codes.UPGRADE_BLOCKED,
        command="get operatorconditions -n {namespace} -o yaml",
    ),
)
