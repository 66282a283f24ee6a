"""CSVs that OLM rejects, and those whose Deployments, webhooks or certificates do not settle."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_PODS = "describe pods -n {namespace}"
_DEPLOYMENT = "[Deployment {name}]"

ERRORS = (
    KnownError(
        "conversion-needs-all-namespaces",
        ("CSVs with conversion webhooks must support only AllNamespaces",),
        "The CSV has a conversion webhook, and OLM allows that only if AllNamespaces is its one install mode.",
        "Use another version of the operator, and report this to its author.",
        origin=Origin.CSV,
        retry=Retry.NEVER,
    ),
    KnownError(
        "webhook-definition-invalid",
        (
            "webhook rules cannot include",
            "CSV contains repeated WebhookDescription name",
            "conversion webhook must have at least one CRD specified",
            "csv {csv} does not own CRD {crd}",
            "unable to get CRD {crd} specified in Conversion Webhook",
            "missing deployment {name} for WebhookDescription",
            "InvalidWebhookDescription",
        ),
        "OLM rejects an entry in the CSV's spec.webhookdefinitions. Each needs a unique name and one of the CSV's "
        "Deployments, may convert only CRDs that the CSV owns, and may not intercept all API groups, OLM's own "
        "objects or webhook configurations.",
        "Use another version of the operator, and report this to its author.",
        origin=Origin.CSV,
        retry=Retry.NEVER,
    ),
    KnownError(
        "csv-invalid",
        (
            "install strategy invalid: {detail*}",
            "unrecognized install strategy",
            "InstallMode list contains duplicates",
            "missing deployment {name} for owned APIServices",
            "policy rule must have at least one verb",
            "rule cannot apply to both regular resources and non-resource URLs",
            "InvalidInstallStrategy",
            "InvalidInstallModes",
        ),
        "OLM rejects the install strategy or the install modes of the CSV itself[: {detail}].",
        "Use another version of the operator, and report this to its author.",
        origin=Origin.CSV,
        retry=Retry.NEVER,
    ),
    KnownError(
        "crd-owner-conflict",
        ("conflicting CRD owner in namespace", "owner conflict: conflicting"),
        "Another CSV in the same namespace owns one of the same CRDs, and this CSV does not replace it.",
        "Keep one of the two CSVs. Remove the other, with its Subscription. The CRDs and custom resources stay.",
        origin=Origin.CSV,
        code=codes.API_OWNER_CONFLICT,
        command="get clusterserviceversions -n {namespace}",
    ),
    KnownError(
        "apiservice-owner-conflict",
        (
            "pre-existing APIService {name} is not adoptable",
            "unable to adopt APIService",
            "conflicting APIService owner",
        ),
        "The APIService[ {name}] already exists, and belongs to another installation.",
        "Read the APIService's olm.owner labels. If that operator is gone, delete the APIService. Otherwise, keep "
        "only one of the two installations.",
        origin=Origin.CSV,
        culprit="[APIService {name}]",
        code=codes.API_OWNER_CONFLICT,
    ),
    KnownError(
        "successor-gone",
        ("marked as replacement, but no replacement CSV found",),
        "The CSV is in the phase Replacing, but the CSV that was to replace it has been deleted.",
        "Run `olmconsole check`, which shows whether this CSV can be deleted so that OLM installs the operator again.",
        origin=Origin.CSV,
        code=codes.UPGRADE_STUCK,
    ),
    KnownError(
        "deployment-changed",
        (
            "deployment changed old hash",
            "doesn't have a spec hash",
            "unexpected annotation on deployment",
            "annotations on deployment does not contain expected key",
            "no annotations found on deployment",
        ),
        "The Deployment differs from what the CSV, the Subscription's spec.config and the OperatorGroup ask for, so "
        "OLM is updating it. This is normal just after one of them changes.",
        "If it keeps happening, something is changing the Deployment back. Its metadata.managedFields name the writer.",
        origin=Origin.CSV,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
        code=codes.DEPLOYMENT_NOT_READY,
    ),
    KnownError(
        "certificates-renewed",
        ("require a cert refresh", "need cert refresh", "CA cert hash does not match expected"),
        "OLM is renewing the certificates of the operator's webhooks or APIServices, which restarts its pods.",
        "If this does not finish within minutes, check that nothing else writes the certificate's Secret or caBundle.",
        origin=Origin.CSV,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "webhooks-not-installed",
        ("webhooks not installed", "conversionWebhook not ready", "calculated deployment install is bad"),
        "The operator's webhook configurations, its CRDs' conversion settings or their certificates are not as OLM "
        "wrote them, so OLM is installing them again.",
        "If this repeats, something else changes them, such as a second installation of the operator, a GitOps tool "
        "or a CA injector. Their metadata.managedFields name the writer.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        command="get validatingwebhookconfigurations,mutatingwebhookconfigurations --show-labels",
    ),
    KnownError(
        "deployment-missing",
        ("missing deployment with name={name}",),
        "Deployment {name} does not exist, or has lost the olm.owner labels by which OLM finds it.",
        "OLM creates it again by itself. If this repeats, find what deletes or relabels the Deployment.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        culprit=_DEPLOYMENT,
        code=codes.DEPLOYMENT_NOT_READY,
    ),
    KnownError(
        "old-pods-remain",
        ('deployment "{name}" waiting for {number} outdated replica(s) to be terminated',),
        "Deployment {name} still has its old pods. Either the new pods are not ready, or the old ones do not stop.",
        "Look at the newest pod. If it is waiting for a leader lock or a volume that the old pod holds, delete the old "
        "pod.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        culprit=_DEPLOYMENT,
        code=codes.DEPLOYMENT_NOT_READY,
        command=_PODS,
    ),
    KnownError(
        "deployment-not-ready",
        (
            "waiting for deployment {name} to become ready",
            "deployment {name} not ready before timeout",
            'deployment "{name}" exceeded its progress deadline',
            'deployment "{name}" not available',
            "Deployment does not have minimum availability",
            "install timeout",
        ),
        "{name|One of the operator's Deployments} is not ready. OLM is only waiting for it, and this message does not "
        "say why.",
        "Look at the Deployment's pods: their status, Events and logs have the cause. If there is no pod, the "
        "ReplicaSet's Events say why. OLM continues by itself when the pods are ready.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        culprit=_DEPLOYMENT,
        code=codes.DEPLOYMENT_NOT_READY,
        command=_PODS,
    ),
    KnownError(
        "being-replaced",
        ("being replaced by csv: {csv}",),
        "An upgrade to {csv} is in progress. The old CSV stays until the new one reaches the phase Succeeded.",
        "If this lasts, the status of {csv} says what it is waiting for.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        culprit="CSV {csv}",
        code=codes.UPGRADE_STUCK,
        command="describe clusterserviceversion {csv} -n {namespace}",
    ),
    KnownError(
        "csv-cleanup-waiting",
        ("waiting for ClusterRoleBindings to delete", "waiting for ClusterRoles to delete"),
        "The CSV is being deleted, and OLM is waiting for its ClusterRoles and ClusterRoleBindings to go.",
        "If this lasts, look for finalizers on the ones that are labelled olm.owner with the CSV's name.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        code=codes.CSV_STUCK_DELETING,
    ),
)
