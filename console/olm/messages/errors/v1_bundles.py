"""Bundles that operator-controller does not support or cannot render, and its checks before it applies one."""

from functools import partial

from console.olm.messages.known_error import KnownError, Origin, Retry

_error = partial(KnownError, origin=Origin.EXTENSION)
_unusable = partial(_error, retry=Retry.NEVER, culprit="[bundle {bundle}]")
_OTHER_WAY = "or install this package with OLM v0"
_PREFLIGHT = ('validating upgrade for CRD "{crd}"', "CustomResourceDefinition {crd} failed upgrade safety validation")
_NO_OVERRIDE = "Turning the preflight off does not help, because the API server refuses this change too."

ERRORS = (
    _unusable(
        "bundle-not-for-all-namespaces",
        ("bundle does not support AllNamespaces install mode", "do not support targeting all namespaces"),
        "The bundle[ {bundle}] does not support the install mode AllNamespaces, which is the only one that this "
        "OLM v1 installs.",
        f"Use a version that supports AllNamespaces, {_OTHER_WAY}. Installs for one namespace are a preview feature "
        "of OLM v1 (SingleOwnNamespaceInstallSupport).",
    ),
    _unusable(
        "bundle-has-webhooks",
        ("webhookDefinitions are not supported",),
        "The bundle[ {bundle}] has webhooks, which this release of OLM v1 does not support.",
        f"Upgrade OLM v1 (OpenShift supports webhooks from 4.21), use a version without webhooks, {_OTHER_WAY}.",
    ),
    _unusable(
        "bundle-has-apiservices",
        ("apiServiceDefintions are not supported", "apiServiceDefinitions are not supported"),
        "The bundle[ {bundle}] has an APIService, which OLM v1 does not support.",
        f"Use a version without an APIService, {_OTHER_WAY}.",
    ),
    _unusable(
        "bundle-kind-unsupported",
        (
            "bundle contains unsupported resource: Name: {name}, Kind: {kind}",
            'unsupported resource "{name}" with kind "{kind}"',
        ),
        "The bundle[ {bundle}] contains {kind} {name}, and OLM v1 installs no object of that kind.",
        "Use a version that does not contain it, or a newer OLM v1 that supports it.",
    ),
    _unusable(
        "bundle-unsupported",
        ("unsupported bundle: {detail*}",),
        "This OLM v1 does not support the bundle[ {bundle}]: {detail}.",
        f"Use another version, {_OTHER_WAY}.",
    ),
    _error(
        "extension-config-invalid",
        (
            "invalid ClusterExtension configuration: {detail*}",
            "invalid bundle configuration: {detail*}",
            "invalid deploymentConfig: {detail*}",
            "invalid target namespaces {detail*}",
        ),
        "The ClusterExtension's configuration does not fit the bundle[ {bundle}]: {detail}.",
        "Correct spec.config.inline. A bundle that cannot watch all namespaces needs watchNamespace there. OLM v1 "
        "tries again only when the spec changes.",
    ),
    _unusable(
        "bundle-webhook-forbidden",
        ('webhook "{webhook}" contains forbidden rule: {detail*}',),
        "The webhook {webhook} of the bundle[ {bundle}] has a rule that OLM does not allow: {detail}.",
        "Use a version without that rule, and report it to the operator's authors.",
    ),
    _unusable(
        "bundle-malformed",
        (
            "bundle contains duplicate custom resource definition",
            "references owned custom resource definition",
            "contains duplicate strategy deployment spec",
            "invalid cluster service version strategy deployment name",
            "conversion webhooks are only supported for bundles",
            "references non-existent deployment",
            "duplicate webhook '",
            "' has invalid name '",
            "not owned bundle",
            "reference same custom resource definition",
            "is referenced by multiple conversion webhook definitions",
            "must have .spec.preserveUnknownFields set to false",
            "no ClusterServiceVersion found in",
            "subdirectories are not allowed within",
            "error parsing objects in",
            "failed to unmarshal metadata/properties.yaml",
            "failed to unmarshal csv.metadata.annotations",
            "open metadata/annotations.yaml",
            "package name is empty",
        ),
        "The bundle[ {bundle}] is malformed[: {detail}].",
        "Use another version, and report this to the operator's authors.",
        only_in=(Origin.EXTENSION,),
    ),
    _unusable(
        "crd-preflight-scope-changed",
        _PREFLIGHT,
        "The CRD upgrade safety preflight refuses the bundle[ {bundle}], because it changes the scope of a CRD.",
        f"{_NO_OVERRIDE} Pin the installed version in spec.source.catalog.version, or follow the author's migration "
        "guide, which means saving every custom resource and creating the CRD again.",
        within=("scope changed",),
    ),
    _error(
        "crd-preflight-stored-version",
        _PREFLIGHT,
        "The CRD upgrade safety preflight refuses the bundle[ {bundle}], because it removes a version of a CRD in "
        "which resources may still be stored.",
        f"{_NO_OVERRIDE} Go first to a bundle that has both versions and stores the new one. Write each resource back "
        "unchanged, and then remove the old version from the CRD's status.storedVersions.",
        within=('stored version "{stored}" removed', "stored versions removed"),
        culprit="[bundle {bundle}]",
    ),
    _error(
        "crd-preflight-refused",
        _PREFLIGHT,
        "The CRD upgrade safety preflight refuses the changes that the bundle[ {bundle}] makes to CRD {crd}. It "
        "compares only the two schemas, and also refuses any change that it does not recognize, so it is possible "
        "that no resource is affected.",
        "Compare the fields that the message names in the two schemas, and check whether your resources use them. "
        "`olmconsole upgrade --dry-run` does both. If the change is safe, set "
        "spec.install.preflight.crdUpgradeSafety.enforcement to None for this upgrade and then back to Strict, which "
        "`olmconsole upgrade --skip-crd-preflight` does. That turns off every check, for all CRDs of the bundle.",
        culprit="CRD {crd}",
        command="get {crd} -A -o yaml",
    ),
    _error(
        "installer-account-missing",
        (
            'service account "{account}" not found in namespace "{namespace}"',
            'unable to authenticate with the Kubernetes cluster using ServiceAccount "{account}"',
            'Unable to authenticate with Kubernetes cluster using ServiceAccount "{account}"',
        ),
        "The installer's ServiceAccount {account} does not exist[ in namespace {namespace}].",
        "Create the namespace in spec.namespace and that ServiceAccount in it, and grant the account the permissions "
        "to manage the bundle's objects. OLM v1 creates neither.",
        culprit="ServiceAccount {account}",
    ),
    _error(
        "installer-preauthorization",
        ("service account requires the following permissions to manage cluster extension: {rules*}",),
        "The installer's ServiceAccount lacks permissions that it needs for the bundle[ {bundle}].",
        "Grant these rules to the ServiceAccount in spec.serviceAccount: {rules}.",
        culprit="the installer's ServiceAccount",
    ),
)
