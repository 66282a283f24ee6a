"""Quotas, limits and security rules by which the API server refuses to create a pod or another object."""

from console.olm.messages.known_error import KnownError, Origin, Rank

_OLM_PODS = (Origin.CATALOG, Origin.UNPACK)
_POD_SECURITY = (
    'violates PodSecurity "{level}:{version}": {detail*}',
    'violates PodSecurity "{level}:{version}"',
    "violates PodSecurity",
)
_VIOLATION = "Pod Security refuses the pod, because the namespace enforces the level {level|in its labels}[: {detail}]."
_RELAX = (
    "set the label pod-security.kubernetes.io/enforce on the namespace[ {namespace}] to a level that admits the pod"
)

ERRORS = (
    KnownError(
        "quota-exceeded",
        ("exceeded quota: {quota}, {detail*}", "exceeded quota: {quota}"),
        "ResourceQuota {quota} has no room left[ ({detail})].",
        "Raise ResourceQuota {quota}[ in {namespace}], or free some of what it counts.",
        culprit="ResourceQuota {quota}",
        command="describe resourcequota {quota} -n {namespace}",
    ),
    KnownError(
        "quota-needs-limits-of-olm",
        ("failed quota: {quota}: must specify {detail*}",),
        "ResourceQuota {quota} requires requests or limits that OLM does not set on this pod: {detail}.",
        "Add a LimitRange with default requests and limits to the CatalogSource's namespace[, {namespace}], or "
        "remove those resources from the quota.",
        origin=Origin.CATALOG,
        culprit="ResourceQuota {quota}",
        only_in=_OLM_PODS,
    ),
    KnownError(
        "quota-needs-limits",
        ("failed quota: {quota}: must specify {detail*}", "failed quota: {quota}"),
        "ResourceQuota {quota} requires requests or limits that the pod does not set[: {detail}].",
        "Add a LimitRange with default requests and limits to the namespace[ {namespace}], or set them on the pod.",
        culprit="ResourceQuota {quota}",
    ),
    KnownError(
        "quota-scope-missing",
        ("insufficient quota to match these scopes: {detail*}",),
        "The cluster admits pods of this PriorityClass only where a ResourceQuota covers it: {detail}.",
        "Create a ResourceQuota in the namespace[ {namespace}] whose scopeSelector names that PriorityClass.",
    ),
    KnownError(
        "limit-range",
        (
            "maximum {resource} usage per {detail*}",
            "minimum {resource} usage per {detail*}",
            "{resource} max limit to request ratio per {detail*}",
        ),
        "A LimitRange does not allow the pod's {resource} request or limit (the bound per {detail}).",
        "Change the LimitRange in the namespace[ {namespace}], or change the pod's resources to fit it.",
        command="describe limitrange -n {namespace}",
    ),
    KnownError(
        "request-above-limit",
        ("must be less than or equal to {resource} limit",),
        "The pod requests more {resource} than its limit, which may be the default of a LimitRange.",
        "Set a limit that is at least as high as the request, or raise the default in the namespace's LimitRange.",
        command="describe limitrange -n {namespace}",
    ),
    KnownError(
        "pod-security-catalog",
        _POD_SECURITY,
        "Pod Security refuses the catalog's pod, because the namespace enforces the level {level|in its labels}.",
        "Set spec.grpcPodConfig.securityContextConfig to restricted in the CatalogSource. An old SQLite catalog "
        "image cannot run that way: rebuild it, or use a namespace that enforces only the level baseline.",
        origin=Origin.CATALOG,
        only_in=(Origin.CATALOG,),
    ),
    KnownError(
        "pod-security-unpack",
        _POD_SECURITY,
        _VIOLATION,
        f"This version of OLM cannot make its unpack pod meet that level. Upgrade OLM, or {_RELAX}.",
        origin=Origin.UNPACK,
        only_in=(Origin.UNPACK,),
    ),
    KnownError(
        "pod-security",
        _POD_SECURITY,
        _VIOLATION,
        f"Use a version whose pods meet that level, or {_RELAX} (baseline or privileged).",
    ),
    KnownError(
        "security-context-constraints",
        ("unable to validate against any security context constraint: {detail*}", "any security context constraint"),
        "No SecurityContextConstraints (SCC) that the pod's ServiceAccount may use admit the pod[: {detail}].",
        "Grant the ServiceAccount an SCC that allows the fields in the message, with `oc adm policy add-scc-to-user`, "
        "or use a version that does not set them.",
    ),
    KnownError(
        "pod-security-policy",
        ("unable to validate against any pod security policy", "PodSecurityPolicy: unable to admit pod"),
        "No PodSecurityPolicy that the pod's ServiceAccount may use admits the pod.",
        "Allow the ServiceAccount to use a PodSecurityPolicy that admits the pod.",
    ),
    KnownError(
        "priority-class-missing",
        ("no PriorityClass with name {name} was found", "no PriorityClass with name {name}"),
        "The pod needs PriorityClass {name}, which does not exist.",
        "Create PriorityClass {name}.",
        culprit="PriorityClass {name}",
    ),
    KnownError(
        "runtime-class-missing",
        ('RuntimeClass "{name}" not found',),
        "The pod needs RuntimeClass {name}, which does not exist.",
        "Create RuntimeClass {name}.",
        culprit="RuntimeClass {name}",
    ),
    KnownError(
        "service-account-missing",
        ('serviceaccount "{name}" not found',),
        "The pod's ServiceAccount {name} does not exist.",
        "Create ServiceAccount {name}[ in {namespace}].",
        culprit="ServiceAccount {name}",
    ),
    KnownError(
        "node-selector-conflict",
        ("pod node label selector conflicts with its",),
        "The pod's node selector conflicts with the node selector of its namespace.",
        "Change the pod's node selector, or the namespace's annotation openshift.io/node-selector or "
        "scheduler.alpha.kubernetes.io/node-selector.",
    ),
    KnownError(
        "pod-refused",
        ('pods "{name}" is forbidden: {detail*}',),
        "The API server refuses to create the pod: {detail}.",
        "Create or change what the API server names in that message.",
        culprit="Pod {name}",
        rank=Rank.SYMPTOM,
    ),
)
