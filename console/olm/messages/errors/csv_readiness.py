"""CSVs whose Deployments, webhooks or certificates do not settle."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_PODS = "describe pods -n {namespace}"
_DEPLOYMENT = "[Deployment {name}]"

ERRORS = (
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
        (
            "require a cert refresh",
            "need cert refresh",
            "CA cert hash does not match expected",
            "cert not active",
            "could not verify cert",
        ),
        "OLM is renewing the certificates of the operator's webhooks or APIServices, which restarts its pods.",
        "If this does not finish within minutes, check that nothing else writes the certificate's Secret or caBundle.",
        origin=Origin.CSV,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "serving-objects-changed",
        (
            "service reference mismatch",
            "could not retrieve caBundle for",
            "could not retrieve generated",
            "unable to find CA",
            "does not have WebhookDesc key",
        ),
        "A Service, Secret, APIService or webhook configuration that OLM created for the operator is missing or was "
        "changed, so OLM is installing the operator again.",
        "If this repeats, find what deletes or changes those objects, such as a second installation or a GitOps tool.",
        origin=Origin.CSV,
        retry=Retry.NOW,
        rank=Rank.GENERAL,
    ),
    KnownError(
        "service-owned-by-other",
        ("service {name} not safe to replace: extraneous ownerreferences found",),
        "OLM has to replace Service {name} for the operator's webhooks, but the Service has another owner.",
        "Check what the Service's owner references name. If that is an earlier version of this operator, delete the "
        "Service, and OLM creates it again.",
        origin=Origin.CSV,
        culprit="Service {name}",
    ),
    KnownError(
        "roles-to-copy-missing",
        ("no owned roles found", "no owned rolebindings found", "owned roles not found in cache"),
        "OLM cannot find the operator's Roles or RoleBindings, which it copies to the target namespaces.",
        "This is normal for a moment during an install. If it lasts, run `olmconsole check`, which shows what is "
        "missing.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        code=codes.TARGET_RBAC_MISSING,
    ),
    KnownError(
        "copies-missing",
        ("Copied CSVs are enabled and at least one copied CSVs is missing",),
        "OLM has not yet copied the CSV of a global operator to every namespace. The operator works without the "
        "copies.",
        "Wait for OLM to catch up. If this lasts, run `olmconsole check`, which names the namespaces.",
        origin=Origin.CSV,
        rank=Rank.SYMPTOM,
        code=codes.COPIED_CSV_MISSING,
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
            "Waiting for rollout to finish",
        ),
        "The operator's Deployment[ {name}] is not ready. OLM is only waiting for it, and this message does not "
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
