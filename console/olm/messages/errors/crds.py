"""CRDs that OLM or the API server refuses to create or update."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

ANOTHER_VERSION = "Choose another version of the operator, with the Subscription's channel or startingCSV."
_CRD = "[CRD {crd}]"
_CONVERSION = ("conversion webhook for {api}, Kind={resource_kind} failed",)
_CANNOT_CONVERT = (
    "The API server cannot read the {resource_kind} objects[ of CRD {crd}], because the CRD's conversion webhook"
)
_INVALID_CRD = ('CustomResourceDefinition.apiextensions.k8s.io "{crd}" is invalid: {detail*}',)


def _conversion(id: str, patterns: tuple[str, ...], why: str, next_step: str) -> KnownError:
    return KnownError(
        id,
        patterns,
        f"{_CANNOT_CONVERT} {why}. No resource is invalid.",
        f"{next_step} Do not delete the CRD: that deletes every object of its kind.",
        origin=Origin.PLAN,
        culprit="[Service {service}]",
        code=codes.WEBHOOK_UNREACHABLE,
        within=_CONVERSION,
    )


def _invalid(id: str, patterns: tuple[str, ...], why: str, next_step: str = ANOTHER_VERSION) -> KnownError:
    return KnownError(
        id,
        patterns,
        f"The API server rejects CRD {{crd}}, because {why}: {{detail}}.",
        next_step,
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        culprit=_CRD,
        within=_INVALID_CRD,
    )


ERRORS = (
    _conversion(
        "conversion-service-missing",
        ('service "{service}" not found',),
        "calls Service {service}, which is gone",
        "The CRD is left over from an earlier installation. Set its spec.conversion to {strategy: None}.",
    ),
    _conversion(
        "conversion-certificate",
        ("x509: {detail*}",),
        "has a certificate that is not accepted: {detail}",
        "Restart the operator's pod, so that it loads its current certificate. If that does not help, check that "
        "nothing but OLM writes the caBundle in the CRD's spec.conversion.",
    ),
    _conversion(
        "conversion-failed",
        ("Kind={resource_kind} failed: {detail*}", *_CONVERSION),
        "fails[: {detail}]",
        "Get the pod that serves the webhook running, and reachable from the control plane. If the CRD is left over "
        "from an earlier installation, set its spec.conversion to {strategy: None}.",
    ),
    KnownError(
        "stored-version-dropped",
        (
            "new CRD removes version {version} that is listed as a stored version",
            'status.storedVersions[{index}]: Invalid value: "{version}"',
            "risk of data loss updating",
        ),
        "The new version removes {version|a version} from {crd|its CRD}, and objects may still be stored in that "
        "version.",
        "Back up every object of the CRD. Make sure that its storage version is one that the new CRD keeps, by "
        "upgrading through an earlier release if necessary. Write every object back unchanged, so that it is stored "
        "in that version. Only then remove {version|the old version} from the CRD's status.storedVersions.",
        origin=Origin.PLAN,
        culprit=_CRD,
        code=codes.CRD_STORED_VERSION_DROPPED,
    ),
    KnownError(
        "stored-objects-unreadable",
        ("request to convert CR from an invalid group/version: {api}", "request to convert CR to an invalid group"),
        "Some objects[ of CRD {crd}] are stored in a version[, {api},] that the CRD no longer lists.",
        "Add that version back to the CRD's spec.versions. Then write every object back unchanged, so that it is "
        "stored in the current version.",
        origin=Origin.PLAN,
        culprit=_CRD,
    ),
    KnownError(
        "schema-rejects-resource",
        (
            'Kind={kind} "{resource}": updated validation is too restrictive: {detail*}',
            "updated validation is too restrictive: {detail*}",
            "against new schema for {kind} {resource}: {detail*}",
            "error validating custom resource against new schema {detail*}",
        ),
        "The new schema of {crd|the CRD} rejects the existing {kind|custom resource}[ {resource}]: {detail}.",
        "Correct the rejected field in that resource, and in others like it, because OLM names only the first. If the "
        "value is valid, the operator's author must relax the schema. Do not delete the CRD.",
        origin=Origin.PLAN,
        culprit=_CRD,
        code=codes.CRD_SCHEMA_REJECTS_RESOURCES,
    ),
    KnownError(
        "schema-unusable",
        ("error creating validator for schema",),
        "OLM cannot use the new schema of {crd|the CRD} to validate the existing resources.",
        ANOTHER_VERSION,
        origin=Origin.PLAN,
        retry=Retry.NEVER,
        culprit=_CRD,
    ),
    KnownError(
        "schema-not-checked",
        ("error validating existing CRs ... error listing resources in GroupVersionResource {detail*}",),
        "OLM could not list the existing objects[ of CRD {crd}] to check them against the new schema: {detail}. No "
        "resource was found invalid.",
        "List those objects yourself, in each version that the CRD serves, and fix the error that you get.",
        origin=Origin.PLAN,
        rank=Rank.SYMPTOM,
        culprit=_CRD,
        command="get {crd} -A",
    ),
    KnownError(
        "schema-validation-failed",
        ("error validating existing CRs against new CRD's schema",),
        "A custom resource that already exists does not pass the new schema of {crd|the CRD}.",
        "The rest of the InstallPlan's status.message names the resource and the field. Correct that resource, and "
        "then retry the InstallPlan. Do not delete the CRD.",
        origin=Origin.PLAN,
        rank=Rank.SYMPTOM,
        culprit=_CRD,
        code=codes.CRD_SCHEMA_REJECTS_RESOURCES,
    ),
    _invalid(
        "crd-field-immutable",
        ("field is immutable",),
        "the new version changes a field that cannot change",
        "Stay on the installed version, or follow the author's migration guide, which means saving every custom "
        "resource and creating the CRD again.",
    ),
    _invalid("crd-group-protected", ("api-approved.kubernetes.io",), "its API group needs an approval annotation"),
    _invalid(
        "crd-rules-rejected",
        ("x-kubernetes-validations",),
        "this version of Kubernetes does not accept its validation rules",
        f"{ANOTHER_VERSION} A newer Kubernetes may accept the rules.",
    ),
    KnownError(
        "crd-preserves-unknown-fields",
        ("spec.preserveUnknownFields: Invalid value", "crd.Spec.PreserveUnknownFields must be false"),
        "The CRD[ {crd}] has spec.preserveUnknownFields set to true, which rules out defaults and conversion "
        "webhooks. CRDs that were first created as v1beta1 have this setting.",
        "Back up its objects, because fields that are not in the schema will be dropped. Then set "
        "spec.preserveUnknownFields to false in the CRD.",
        origin=Origin.PLAN,
        culprit=_CRD,
    ),
    KnownError(
        "crd-already-owned",
        ("pre-existing CRD owners found for owned CRD(s) of dependent CSV {csv}",),
        "The InstallPlan would install {csv} as a dependency, and another CSV in the namespace already owns its CRDs.",
        "Find the CSV that owns those CRDs. Give it a Subscription so that OLM can use it, or remove it if it is left "
        "over.",
        origin=Origin.PLAN,
        culprit="CSV {csv}",
        command="get clusterserviceversions -n {namespace}",
    ),
)
