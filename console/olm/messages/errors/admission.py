"""Admission webhooks and policies that refuse a write, or cannot be reached."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank

_CALL = ('failed calling webhook "{webhook}"', 'failed calling admission webhook "{webhook}"')
_LIST = "get validatingwebhookconfigurations,mutatingwebhookconfigurations"


def _unreachable(
    id: str, patterns: tuple[str, ...], why: str, next_step: str, rank: Rank = Rank.SPECIFIC
) -> KnownError:
    return KnownError(
        id,
        patterns,
        f"The API server refuses the request because it cannot call the admission webhook {{webhook}}. {why}",
        next_step,
        origin=Origin.PLAN,
        rank=rank,
        culprit="webhook {webhook}",
        code=codes.WEBHOOK_UNREACHABLE,
        within=_CALL,
        command=_LIST,
    )


ERRORS = (
    KnownError(
        "webhook-denied",
        ('admission webhook "{webhook}" denied the request: {detail*}', 'admission webhook "{webhook}" denied'),
        "The admission webhook {webhook} is working, and denies the request[: {detail}].",
        "Change what the webhook objects to, or ask the owner of that policy to exempt {namespace|the namespace}.",
        origin=Origin.PLAN,
        culprit="webhook {webhook}",
    ),
    KnownError(
        "admission-policy-denied",
        ("ValidatingAdmissionPolicy '{policy}' ... denied request: {detail*}",),
        "ValidatingAdmissionPolicy {policy} denies the request: {detail}.",
        "Change what the policy objects to, or ask its owner to exempt {namespace|the namespace} in its binding.",
        origin=Origin.PLAN,
        culprit="ValidatingAdmissionPolicy {policy}",
        command="get validatingadmissionpolicy {policy} -o yaml",
    ),
    _unreachable(
        "webhook-service-missing",
        ('service "{service}" not found',),
        "Its Service {service} does not exist.",
        "If the software that served the webhook was uninstalled, delete the webhook configuration that it left "
        "behind. Otherwise, restore the Service.",
    ),
    _unreachable(
        "webhook-pod-down",
        ("no endpoints available for service", "connection refused"),
        "No pod is answering behind its Service[ {service}].",
        "Get the pod that serves the webhook running and ready. If that software was uninstalled, delete its "
        "webhook configuration.",
    ),
    _unreachable(
        "webhook-certificate",
        ("x509: {detail*}",),
        "The API server does not accept the webhook's certificate: {detail}.",
        "Restart the pod that serves the webhook, so that it loads its current certificate. If that does not help, "
        "renew the certificate, or correct the caBundle in the webhook configuration.",
    ),
    _unreachable(
        "webhook-timeout",
        ("deadline exceeded", "i/o timeout", "Client.Timeout exceeded", "no route to host", "handshake timeout"),
        "The call to its Service[ {service}] gets no answer in time.",
        "Check that firewalls and NetworkPolicies let the control plane reach the webhook's pod on its target port, "
        "and that the pod is not overloaded.",
    ),
    _unreachable(
        "webhook-call-failed",
        ('webhook "{webhook}": {detail*}', *_CALL),
        "The call fails[: {detail}].",
        "Check the pod behind the webhook's Service[ {service}] and its log. If that software was uninstalled, delete "
        "its webhook configuration.",
        Rank.GENERAL,
    ),
    KnownError(
        "namespace-terminating",
        ("unable to create new content in namespace {namespace} because it is being terminated",),
        "Namespace {namespace} is being deleted, so nothing can be created in it.",
        "Wait until the namespace is gone, then create it and install again. If it stays, its status.conditions name "
        "the objects and finalizers that hold it.",
        origin=Origin.PLAN,
        culprit="Namespace {namespace}",
        command="get namespace {namespace} -o yaml",
    ),
)
