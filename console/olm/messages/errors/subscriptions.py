"""Subscriptions that ask for something that their catalog does not offer, or that wait for an InstallPlan."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin, Rank

_PACKAGE = "get packagemanifest {package} -n {namespace} -o yaml"
_CATALOGS = "get catalogsources -A"
_VISIBLE = "A Subscription can use only the catalogs in its own namespace and in OLM's global catalog namespace."


def _not_offered(id: str, patterns: tuple[str, ...], explanation: str, next_step: str, command: str) -> KnownError:
    return KnownError(
        id,
        patterns,
        explanation,
        next_step,
        origin=Origin.RESOLVER,
        culprit="[Subscription {subscription}]",
        code=codes.OPERATOR_NOT_IN_CATALOG,
        command=command,
    )


ERRORS = (
    _not_offered(
        "catalog-not-found",
        (
            "no operators found from catalog {catalog} in namespace {namespace} referenced by subscription "
            "{subscription}",
            "no operators found from catalog {catalog} in namespace referenced by subscription {subscription}",
        ),
        "Subscription {subscription} uses the catalog {catalog}[ in namespace {namespace}], which is missing, empty, "
        f"or not visible to it. {_VISIBLE}",
        "Correct spec.source and spec.sourceNamespace, or create the CatalogSource in one of those two namespaces.",
        _CATALOGS,
    ),
    _not_offered(
        "package-not-found",
        ("no operators found in package {package} in the catalog referenced by subscription {subscription}",),
        "Subscription {subscription} asks for the package {package}, which is not in its catalog.",
        "Correct spec.name, or set spec.source to a catalog that has the package. If the catalog is a mirror, add "
        "the package to it. Until this Subscription is corrected or deleted, it blocks the others in its namespace.",
        "get packagemanifests -n {namespace}",
    ),
    _not_offered(
        "starting-csv-not-found",
        (
            "no operators found with name {csv} in channel ... of package {package} in the catalog referenced by "
            "subscription {subscription}",
        ),
        "Subscription {subscription} has the startingCSV {csv}, which is not in its channel of the package {package}.",
        "Remove spec.startingCSV, set it to a version that the channel has, or choose a channel that has {csv}.",
        _PACKAGE,
    ),
    _not_offered(
        "channel-not-found",
        (
            "no operators found in channel {channel} of package {package} in the catalog referenced by subscription "
            "{subscription}",
        ),
        "Subscription {subscription} asks for the channel {channel}, which the package {package} does not have in its "
        "catalog.",
        "Set spec.channel to a channel that the package has. Catalogs drop old channels, often with a cluster upgrade.",
        _PACKAGE,
    ),
    _not_offered(
        "nothing-matches",
        (
            "no operators found matching the criteria of subscription {subscription}",
            "could not find any potential bundles for subscription: {subscription}",
            "not found in any available CatalogSource",
        ),
        "No operator in the catalogs matches the Subscription[ {subscription}]. OLM does not say which field is wrong.",
        "Compare its spec.source, spec.sourceNamespace, spec.name, spec.channel and spec.startingCSV with the catalog.",
        _PACKAGE,
    ),
    KnownError(
        "catalog-missing",
        (
            "targeted catalogsource {namespace}/{catalog} missing",
            "dependency resolution requires at least one catalogsource",
            "referenced catalogsource not found",
            "no catalog sources available",
        ),
        "The Subscription names a CatalogSource[, {namespace}/{catalog},] that does not exist or is not visible to "
        f"it. {_VISIBLE}",
        "Correct spec.source and spec.sourceNamespace, or create the CatalogSource. The global namespace is usually "
        "olm, or openshift-marketplace on OpenShift.",
        origin=Origin.RESOLVER,
        rank=Rank.GENERAL,
        culprit="[CatalogSource {namespace}/{catalog}]",
        code=codes.OPERATOR_NOT_IN_CATALOG,
        command=_CATALOGS,
    ),
    KnownError(
        "bundle-withdrawn",
        ("bundle {path}/{bundle} is deprecated", "bundle {bundle} is deprecated"),
        "The catalog has withdrawn {bundle}, so OLM may not install it.",
        "Remove spec.startingCSV from the Subscription, or choose a channel with a version that is not withdrawn.",
        origin=Origin.RESOLVER,
        culprit="bundle {bundle}",
        code=codes.OPERATOR_NOT_IN_CATALOG,
        within=("constraints not satisfiable", "subscription {subscription} requires"),
    ),
    KnownError(
        "deprecation-notice",
        ("olm.package/{name}: {notice*}", "olm.channel/{name}: {notice*}", "olm.bundle/{name}: {notice*}"),
        "The catalog has deprecated {name}: {notice}. The operator keeps running.",
        "Follow the notice, which usually names a channel or package to move to.",
        origin=Origin.RESOLVER,
        code=codes.DEPRECATED,
    ),
    KnownError(
        "approval-required",
        ("RequiresApproval",),
        "An InstallPlan is waiting for approval. One Subscription with Manual approval makes every plan in its "
        "namespace wait.",
        "Review the InstallPlan and approve it, for example with `olmconsole upgrade`.",
        origin=Origin.RESOLVER,
        rank=Rank.GENERAL,
        code=codes.APPROVAL_PENDING,
        command="get installplans -n {namespace}",
    ),
    KnownError(
        "plan-missing",
        ("ReferencedInstallPlanNotFound", 'installplans.operators.coreos.com "{name}" not found'),
        "The Subscription refers to an InstallPlan[, {name},] that no longer exists. That is harmless if the "
        "operator is installed and no upgrade is pending.",
        "If the Subscription is still waiting for that plan, `olmconsole check` shows how to clear the reference, so "
        "that OLM makes a new one.",
        origin=Origin.RESOLVER,
        rank=Rank.SYMPTOM,
        code=codes.SUBSCRIPTION_STALLED,
    ),
)
