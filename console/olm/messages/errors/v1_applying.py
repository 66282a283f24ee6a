"""operator-controller cannot apply the objects of a bundle, with Helm or as a revision."""

from functools import partial

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_error = partial(KnownError, origin=Origin.EXTENSION)
# The API server says the same to OLM v0, where the next step is another.
_refusal = partial(_error, only_in=(Origin.EXTENSION,))
_USER = 'User "system:serviceaccount:{account_namespace}:{account}"'
_CANNOT = f'{_USER} cannot {{verb}} resource "{{resource}}" in API group'
_OTHER_VERSION = "Set spec.source.catalog.version to a version without this fault."

ERRORS = (
    _refusal(
        "installer-escalation",
        (f"{_USER} ... is attempting to grant RBAC permissions not currently held: {{rules*}}",),
        "The installer's ServiceAccount {account_namespace}/{account} does not hold all the permissions that the "
        "bundle[ {bundle}] gives to the operator, so Kubernetes does not let it grant them.",
        "Grant these rules to that ServiceAccount too, or the verbs escalate and bind on the bundle's roles: {rules}.",
        culprit="ServiceAccount {account_namespace}/{account}",
    ),
    _refusal(
        "installer-finalizers",
        ("cannot set blockOwnerDeletion if an ownerReference refers to a resource you can't set finalizers on",),
        "The installer's ServiceAccount may not make the ClusterExtension the owner of the bundle's objects.",
        "Grant it the verb update on clusterextensions/finalizers in the API group olm.operatorframework.io. With "
        "revisions, it needs the same on clusterobjectsets/finalizers.",
        culprit="the installer's ServiceAccount",
    ),
    _refusal(
        "installer-forbidden",
        (f'{_CANNOT} "{{group}}"', _CANNOT),
        "The installer's ServiceAccount {account_namespace}/{account} may not {verb} {resource}[.{group}].",
        'Grant that ServiceAccount the verb {verb} on {resource} in the API group "{group}". OLM v1 reports one '
        "missing permission at a time. For every kind in the bundle, it needs create, list and watch, and get, "
        "update, patch and delete on the bundle's objects.",
        culprit="ServiceAccount {account_namespace}/{account}",
    ),
    _error(
        "extension-object-taken",
        (
            "{kind} '{name}' already exists in namespace '{object_namespace}' and cannot be managed",
            "{kind} '{name}' already exists in namespace ' and cannot be managed",  # Two quotes are read as one.
            '{kind} "{name}" in namespace "{object_namespace}" exists and cannot be imported into the current release',
            '{kind} "{name}" in namespace "" exists and cannot be imported into the current release',
            "revision object collisions in phase",
        ),
        "The bundle[ {bundle}] contains {kind|an object}[ {name}], which already exists and does not belong to this "
        "ClusterExtension. OLM v1 never takes over an object.",
        "Look at the object's labels and owner references. If another operator uses the same name, the two bundles "
        "cannot be installed together: leave that object alone, and use a version that names it differently. If it "
        "is left over from an earlier install and nothing uses it, delete it, unless it is a CRD, because deleting "
        "a CRD deletes its resources.",
        culprit="[{kind} {name}]",
    ),
    _refusal(
        "extension-selector-immutable",
        ('Deployment.apps "{name}" is invalid: spec.selector ... field is immutable',),
        "The bundle[ {bundle}] changes the selector of Deployment {name}, which cannot be changed.",
        "Delete that Deployment with --cascade=orphan and then its ReplicaSets, so that anything else that it owns "
        "is kept. OLM v1 creates the new Deployment at its next attempt. Do not delete the ClusterExtension.",
        culprit="Deployment {name}",
    ),
    _refusal(
        "extension-role-ref-immutable",
        ('{kind} "{name}" is invalid: roleRef',),
        "The bundle[ {bundle}] changes the roleRef of {kind} {name}, which cannot be changed.",
        "Delete that binding. OLM v1 creates the new one at its next attempt.",
        culprit="{kind} {name}",
    ),
    _refusal(
        "extension-stored-version-dropped",
        ('"{crd}" is invalid: status.storedVersions',),
        "The bundle[ {bundle}] removes a version from CRD {crd} in which resources may still be stored.",
        "Write each resource back unchanged, so that it is stored in the current version. Then remove the old "
        "version from the CRD's status.storedVersions.",
        culprit="CRD {crd}",
    ),
    _refusal(
        "extension-certificates-unavailable",
        ('no matches for kind "{kind}" in version "cert-manager.io/{version}"',),
        "The bundle[ {bundle}] has webhooks. OLM v1 gets their certificates from cert-manager, which is not installed.",
        "Install cert-manager.",
        culprit="cert-manager",
    ),
    _refusal(
        "extension-api-missing",
        ('no matches for kind "{kind}" in version "{api}"',),
        "The bundle[ {bundle}] contains a {kind} of {api}, and this cluster does not serve that API.",
        "Install what provides that API. If Kubernetes has removed it, use a newer version of the bundle.",
        culprit="{kind} ({api})",
    ),
    _refusal(
        "extension-namespace-missing",
        ('namespaces "{namespace}" not found',),
        "The namespace {namespace} does not exist, and OLM v1 does not create it.",
        "Create the namespace.",
        culprit="Namespace {namespace}",
    ),
    _refusal(
        "extension-conversion-webhook-down",
        ("conversion webhook for {api}, Kind={kind} failed",),
        "The CRD of {kind} ({api}) calls a conversion webhook that does not answer.",
        "Get the operator's pod running again. Do not delete the CRD.",
        culprit="the conversion webhook of {kind}",
    ),
    _refusal(
        "extension-too-large",
        (
            "Too long: must have at most",
            "Too long: may not be more than",
            "request is too large",
            "Request entity too large",
        ),
        "An object of the bundle[ {bundle}], or its Helm release, is larger than the API server accepts.",
        "Use another version of the bundle, or a newer OLM v1.",
        retry=Retry.NEVER,
    ),
    _refusal(
        "extension-release-locked",
        ("another operation (install/upgrade/rollback) is in progress",),
        "operator-controller was stopped while it applied the bundle, and its Helm release is still marked as pending.",
        "In the namespace of operator-controller, delete only the Secret of this release that has the label "
        "status=pending-install or status=pending-upgrade. Do not delete the ClusterExtension.",
        command="get secrets -A -l owner=operator-controller --show-labels",
    ),
    _refusal(
        "extension-object-duplicated",
        ('{resource} "{name}" already exists',),
        "OLM v1 cannot create {resource} {name}, which already exists. The bundle[ {bundle}] may contain it twice.",
        "OLM v1 usually gets past this at its next attempt. If it does not, use another version.",
        retry=Retry.NOW,
        culprit="{resource} {name}",
    ),
    _refusal(
        "extension-write-conflict",
        ("the object has been modified; please apply your changes",),
        "Another client changed an object while OLM v1 was writing it.",
        "OLM v1 tries again by itself.",
        retry=Retry.NOW,
    ),
    _refusal(
        "extension-object-invalid",
        ('{kind} "{name}" is invalid: {detail*}', "error validating data: {detail*}"),
        "The API server refuses {kind|an object}[ {name}] of the bundle[ {bundle}]: {detail}.",
        _OTHER_VERSION,
        retry=Retry.NEVER,
        culprit="[{kind} {name}]",
    ),
    _error(
        "revision-not-available",
        ("Object {kind}.apps/v1 {object}: {detail*}", "Object {kind} {object}: condition {detail*}"),
        "A revision of the ClusterExtension waits for {kind} {object}: {detail}.",
        "Look at that object. For a Deployment, the status, Events and log of its pods have the cause.",
        culprit="{kind} {object}",
        rank=Rank.SYMPTOM,
    ),
    _error(
        "revision-rolling-out",
        ("Revision {version} is rolling out", "Revision has not rolled out for"),
        "A revision of the ClusterExtension has been applied, and its objects are not all available.",
        "The ClusterExtension's status.activeRevisions names the object that the revision waits for.",
        rank=Rank.WRAPPER,
    ),
    _error(
        "extension-apply-failed",
        (
            'error for resolved bundle "{bundle}" with version "{version}": {detail*}',
            "operation cannot proceed due to the following validation error(s): {detail*}",
            "failed to get release state using server-side dry-run: {detail*}",
            "pre-authorization failed: {detail*}",
            "revision validation error: {detail*}",
            "phase {phase} validation error: {detail*}",
            "error rendering content for pre-authorization checks: {detail*}",
            "retrying to get installed bundle",
        ),
        "OLM v1 cannot install the bundle[ {bundle}][: {detail}].",
        "Fix what that error names. The log of operator-controller may have more detail. Do not delete the "
        "ClusterExtension to start again, because that deletes its CRDs and all of their resources.",
        rank=Rank.WRAPPER,
        culprit="[bundle {bundle}]",
    ),
)
