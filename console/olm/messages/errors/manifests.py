"""Objects that the API server rejects as invalid, too large, or of an API that it does not serve."""

from console.model import codes
from console.olm.messages.errors.crds import ANOTHER_VERSION
from console.olm.messages.known_error import PLANS, KnownError, Origin, Rank, Retry

_OBJECT = "[{kind} {name}]"
_INVALID = ('" is invalid: {detail*}',)
_NOT_SERVED = "api-server resource not found installing {kind} {name}: GroupVersionKind"
_REMOVED_APIS = (
    "apiextensions.k8s.io/v1beta1",
    "rbac.authorization.k8s.io/v1beta1",
    "admissionregistration.k8s.io/v1beta1",
    "scheduling.k8s.io/v1beta1",
    "networking.k8s.io/v1beta1",
    "extensions/v1beta1",
    "policy/v1beta1",
    "batch/v1beta1",
    "autoscaling/v2beta1",
    "autoscaling/v2beta2",
)

# The API groups that OpenShift serves only while a cluster capability is enabled.
_OPTIONAL_APIS = {
    "DeploymentConfig": "apps.openshift.io",
    "Build": "build.openshift.io",
    "Console": "console.openshift.io",
    "MachineAPI": "machine.openshift.io",
}

ERRORS = (
    KnownError(
        "kind-unsupported",
        ("the InstallPlan contains invalid data", "UnsupportedResource"),
        "The bundle contains an object[, {kind} {name},] of a kind that OLM does not install. Its step in the "
        "InstallPlan has the status UnsupportedResource.",
        "Use a version of the operator whose bundle does not have that object, and report this to its author.",
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        culprit=_OBJECT,
    ),
    KnownError(
        "capability-disabled",
        tuple(
            pattern
            for group in _OPTIONAL_APIS.values()
            for pattern in (
                f'no matches for kind "{{missing}}" in version "{group}/v1"',
                f'no matches for kind "{{missing}}" in version "{group}/v1beta1"',
                f"{group}/{{api_version}}: the server could not find the requested resource",
            )
        ),
        "The cluster does not serve an API[, {missing},] that OpenShift provides only while an optional cluster "
        "capability is enabled.",
        "On OpenShift, look for the capability in status.capabilities of the ClusterVersion: "
        + ", ".join(f"{capability} provides {group}" for capability, group in _OPTIONAL_APIS.items())
        + ". If it is not enabled, add it to spec.capabilities.additionalEnabledCapabilities. A capability cannot be "
        "disabled again. On other clusters, use a build of the operator that does not need OpenShift.",
        command="get clusterversion version -o yaml",
    ),
    KnownError(
        "api-removed",
        (f"{_NOT_SERVED} {{api}}, Kind=",),
        "The bundle's {kind} {name} uses {api}, an API version that Kubernetes has removed.",
        ANOTHER_VERSION,
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        culprit=_OBJECT,
        within=tuple(f"GroupVersionKind {api}," for api in _REMOVED_APIS),
    ),
    KnownError(
        "api-not-served",
        (f"{_NOT_SERVED} {{api}}, Kind=",),
        "The bundle has a {kind} named {name} in {api}, an API version that this cluster does not serve.",
        "Install what provides {kind} in {api}.",
        origin=Origin.PLAN,
        rank=Rank.GENERAL,
        culprit=_OBJECT,
    ),
    KnownError(
        "kind-not-served",
        ('no matches for kind "{kind}" in version "{api}"',),
        "The cluster does not serve {kind} in {api}.",
        "Install what provides that API, and wait until its CRD is established. If an operator provides it, check that "
        "the operator's InstallPlan is Complete. If Kubernetes has removed the API version, use a newer manifest.",
        origin=Origin.PLAN,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "resource-not-served",
        ("the server could not find the requested resource",),
        "The cluster does not serve the API version of the {kind|object}[ {name}].",
        "If a CRD provides that API, install the CRD. If Kubernetes has removed the API version, only another version "
        "of the operator helps.",
        origin=Origin.PLAN,
        rank=Rank.GENERAL,
        culprit=_OBJECT,
    ),
    KnownError(
        "selector-immutable",
        (
            'Deployment.apps "{name}" is invalid: ... spec.selector: ... field is immutable',
            'Deployment "{name}" is invalid: ... spec.selector: ... field is immutable',
        ),
        "The new version changes the selector of Deployment {name}, and Kubernetes does not allow that.",
        "Delete Deployment {name}. OLM creates it again, and the operator is down until the new pod is ready.",
        origin=Origin.CSV,
        culprit="Deployment {name}",
        code=codes.SELECTOR_IMMUTABLE,
    ),
    KnownError(
        "role-ref-immutable",
        ("cannot change roleRef",),
        "{kind|The binding}[ {name}] already exists and refers to another role. The roleRef of a binding cannot "
        "change.",
        "Check that nothing else relies on {kind|the binding}[ {name}], then save and delete it, so that OLM can "
        "create it with the new role.",
        origin=Origin.PLAN,
        culprit=_OBJECT,
    ),
    KnownError(
        "owner-references-invalid",
        ("is invalid: ... metadata.ownerReferences",),
        "OLM gave {kind|an object}[ {name}] owner references that the API server rejects. The bundle is not at fault.",
        "If the error comes back, remove the owner references to objects that no longer exist.",
        origin=Origin.PLAN,
        retry=Retry.NOW,
        culprit=_OBJECT,
    ),
    KnownError(
        "node-port-taken",
        ("provided port is already allocated",),
        "Service {name|in the bundle} asks for a node port that another Service has.",
        "Free that node port, or change the other Service.",
        origin=Origin.PLAN,
        culprit=_OBJECT,
        command="get services -A",
    ),
    KnownError(
        "last-applied-too-long",
        ("metadata.annotations: Too long",),
        "The annotations of {kind|the object}[ {name}] exceed 256 KiB. `kubectl apply` causes that by storing the "
        "whole object in an annotation.",
        "If you are applying the object yourself, use `kubectl apply --server-side` or `kubectl create`. If it comes "
        "from a bundle, use another version of the operator.",
        origin=Origin.PLAN,
        culprit=_OBJECT,
    ),
    KnownError(
        "name-too-long",
        ("must be no more than 63 characters", "must be no more than 63 bytes"),
        "A name or label of {kind|an object}[ {name}] is longer than 63 characters: {detail}.",
        "If the value is made from the name of your namespace, CatalogSource or OperatorGroup, use a shorter name. If "
        "it comes from the bundle, only another version of the operator helps.",
        origin=Origin.PLAN,
        culprit=_OBJECT,
        within=_INVALID,
    ),
    KnownError(
        "field-immutable",
        (
            "field is immutable",
            "may not change once set",
            "may not be changed in an update",
            "updates to {what*} are forbidden",
        ),
        "{kind|The object}[ {name}] already exists, and the new version changes a field that cannot change: {detail}.",
        "Save and delete {kind|the object}[ {name}], so that OLM can create it again.",
        origin=Origin.PLAN,
        rank=Rank.GENERAL,
        culprit=_OBJECT,
        within=_INVALID,
    ),
    KnownError(
        "resource-version-missing",
        ("metadata.resourceVersion: Invalid value ... must be specified for an update",),
        "This version of OLM cannot update the existing {kind|object}[ {name}]. The bundle is not at fault.",
        "Save and delete {kind|the object}[ {name}], so that OLM creates it instead.",
        origin=Origin.PLAN,
        culprit=_OBJECT,
    ),
    KnownError(
        "object-too-large",
        ("request is too large", "Request entity too large", "trying to send message larger than max"),
        "The {kind|object}[ {name}] is larger than the API server or etcd accepts.",
        f"{ANOTHER_VERSION} Report the size to the operator's author.",
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        culprit=_OBJECT,
    ),
    KnownError(
        "deployment-invalid",
        ('Deployment.apps "{name}" is invalid: {detail*}',),
        "The API server rejects Deployment {name}, which OLM builds from the CSV and the Subscription's spec.config: "
        "{detail}.",
        "If spec.config sets that field, correct it there. Otherwise, the CSV is at fault: use another version.",
        origin=Origin.CSV,
        rank=Rank.GENERAL,
        culprit="Deployment {name}",
    ),
    KnownError(
        "catalog-pod-invalid",
        _INVALID,
        "The API server rejects the {kind|object} that OLM creates for the catalog: {detail}.",
        "Correct that value in the CatalogSource: its name, labels, annotations or spec.grpcPodConfig.",
        origin=Origin.CATALOG,
        rank=Rank.GENERAL,
        only_in=(Origin.CATALOG,),
    ),
    KnownError(
        "manifest-invalid",
        (*_INVALID, "cannot be handled as a {kind}: {detail*}"),
        "The API server rejects the bundle's {kind|object}[ {name}] as invalid: {detail}.",
        ANOTHER_VERSION,
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        rank=Rank.GENERAL,
        culprit=_OBJECT,
        only_in=(*PLANS, Origin.CSV),
    ),
    KnownError(
        "object-invalid",
        _INVALID,
        "The API server rejects the {kind|object}[ {name}] as invalid: {detail}.",
        "If you applied the object yourself, correct that field. If it comes from an operator's bundle, no retry can "
        "work: choose another version of the operator.",
        origin=Origin.CSV,
        rank=Rank.GENERAL,
        culprit=_OBJECT,
    ),
)
