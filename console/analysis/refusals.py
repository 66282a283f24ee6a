"""Why the API server refuses to create a pod, and what to change."""

import re

IN_CONFIG = " For an operator, set that in the Subscription's spec.config: OLM undoes edits to the Deployment."

# A pattern in the refusal, the cause, and the advice. {0} is the namespace, and {1} what the pattern captures.
_REFUSALS = (
    (
        r"no PriorityClass with name (\S{1,253})",
        "its pods need PriorityClass {1}, which does not exist",
        "Create PriorityClass {1}.",
    ),
    (
        r"exceeded quota: ([^\s,]{1,253})",
        "the quota {1} refuses its pods",
        "Raise ResourceQuota {1} in {0}, or lower the pod's resources.",
    ),
    (
        r"failed quota: ([^\s:]{1,253})",
        "the quota {1} refuses its pods, which set no requests or limits",
        "Add a LimitRange with defaults to {0}, or give the pod the resources that ResourceQuota {1} asks for.",
    ),
    (
        r"(?:maximum|minimum) (\w{1,20}) usage per",
        "a LimitRange refuses the {1} of its pods",
        "Change the LimitRange in {0}, or the pod's resources.",
    ),
    (
        r'violates PodSecurity "(\w{1,20})',
        "Pod Security refuses its pods at the level {1}",
        "Set the label pod-security.kubernetes.io/enforce on namespace {0} to a level that admits them (baseline or "
        "privileged), or use a version that meets {1}.",
    ),
    (
        r"unable to validate against any (security context constraint)",
        "no SecurityContextConstraints admit its pods",
        "Grant its service account an SCC that admits them: oc adm policy add-scc-to-user.",
    ),
    (
        r'serviceaccount "([^"]{1,253})" not found',
        "its pods' ServiceAccount {1} does not exist",
        "Create ServiceAccount {1} in {0}.",
    ),
    (
        r'failed calling webhook "([^"]{1,253})"',
        "the admission webhook {1} does not answer, so its pods are refused",
        "Bring back the server behind webhook {1}, or delete its configuration if that was uninstalled.",
    ),
    (
        r'admission webhook "([^"]{1,253})" denied',
        "the admission webhook {1} refuses its pods",
        "Exempt namespace {0} from that policy, or meet it.",
    ),
)


def explain_refusal(message: str, namespace: str) -> tuple[str, str]:
    """The cause, to follow a colon, and the advice."""
    for pattern, cause, advice in _REFUSALS:
        if match := re.search(pattern, message):
            return cause.format(namespace, match[1]), advice.format(namespace, match[1])
    reason = message.partition("is forbidden: ")[2] or message
    return f"the API server refuses its pods: {reason}", "Create or change what the API server names."
