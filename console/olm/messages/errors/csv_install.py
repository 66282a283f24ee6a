"""CSVs that OLM rejects, or that conflict with another."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Retry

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
)
