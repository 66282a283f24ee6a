"""How OLM v0 and v1 turn a CSV's webhook definition into a webhook configuration."""

from console.model import kinds

WEBHOOK_KINDS = {
    "ValidatingAdmissionWebhook": kinds.VALIDATING_WEBHOOKS,
    "MutatingAdmissionWebhook": kinds.MUTATING_WEBHOOKS,
}
# The fields that are copied unchanged.
WEBHOOK_FIELDS = (
    "rules", "failurePolicy", "matchPolicy", "objectSelector", "sideEffects", "timeoutSeconds",
    "admissionReviewVersions",
)  # fmt: skip
