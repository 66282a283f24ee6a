"""Conflicts that the resolver finds among the operators of a namespace, and catalogs that it cannot order."""

from console.model import codes
from console.olm.messages.known_error import KnownError, Origin

_UNREFERENCED = ("clusterserviceversion {csv} exists and is not referenced by a subscription",)
_REQUIRES = (
    "bundle {bundle} requires an operator {needs*},",
    "bundle {bundle} requires an operator {needs*}",
)
_NEEDS_PACKAGE = (
    "bundle {bundle} requires an operator with package: {package} and with version in range: {versions*},",
    "bundle {bundle} requires an operator with package: {package} and with version in range: {versions*}",
    "bundle {bundle} requires an operator with package: {package}",
)
_ONE_OF_PACKAGE = ("originate from package {package}", "only one operator from package {package}")
_ONE_OF_API = ("provide {api} ({version})", "only one provider of {api} ({version})")
_CHANNEL = ('in channel "{channel}" of package "{package}"',)
_REBUILD = (
    "Rebuild the catalog so that `opm validate` passes. If it is a filtered mirror, include the versions that connect "
    "the channel. Until then, use another channel or an earlier catalog image."
)
_INSTALLED = "get subscriptions.operators.coreos.com,clusterserviceversions -n {namespace}"


def _broken_channel(id: str, patterns: tuple[str, ...], flaw: str) -> KnownError:
    return KnownError(
        id,
        patterns,
        f"Channel {{channel}} of the package {{package}} {flaw}.",
        _REBUILD,
        origin=Origin.RESOLVER,
        culprit="the catalog of package {package}",
        code=codes.UPGRADE_GRAPH_BROKEN,
        within=_CHANNEL,
    )


ERRORS = (
    _broken_channel(
        "channel-several-heads",
        ("a unique replacement chain", "multiple channel heads"),
        "has several heads, so OLM cannot tell which version is the newest",
    ),
    _broken_channel(
        "channel-no-head",
        ("no channel heads", "found no replacement chains"),
        "has no head: every version in it is replaced by another",
    ),
    _broken_channel(
        "channel-cycle", ("a cycle exists in the chain",), "has versions that replace each other in a cycle"
    ),
    KnownError(
        "two-versions-installed",
        ("@existing/{namespace}//{first} and @existing/{same}//{second}",),
        "Both {first} and {second} are installed, and they conflict. This is normal during an upgrade. If it lasts, "
        "the upgrade is stuck, usually because the newer CSV does not reach the phase Succeeded.",
        "If the newer CSV shows an error, fix that, and OLM then removes the older one. If it shows none, or its "
        "spec.replaces does not name the older CSV, OLM will not finish by itself: delete the CSV that is not the "
        "Subscription's status.installedCSV. That also deletes its pods, which may be the only ones that work. "
        "`olmconsole fix` can reinstall the operator while they keep running.",
        origin=Origin.RESOLVER,
        culprit="CSV {first} and CSV {second}",
        code=codes.UPGRADE_STUCK,
        within=_UNREFERENCED,
        command=_INSTALLED,
    ),
    KnownError(
        "dependency-held-by-csv",
        _UNREFERENCED,
        "{csv} is installed without a Subscription, so OLM must keep it exactly as it is. OLM cannot do that and also "
        "satisfy the dependencies of {bundle}.",
        "If {csv} is still needed, give it a Subscription, and check that the catalogs have the dependencies. "
        "`olmconsole check` offers to link the two. If nothing uses {csv}, delete it. Its CRDs and custom resources "
        "stay.",
        origin=Origin.RESOLVER,
        culprit="CSV {csv}",
        code=codes.CSV_UNREFERENCED,
        within=_REQUIRES,
        command=_INSTALLED,
    ),
    KnownError(
        "csv-unreferenced",
        _UNREFERENCED,
        "CSV {csv} is installed, but no Subscription's status refers to it, so OLM treats it as a rival of the "
        "Subscription. This often follows deleting and recreating the Subscription.",
        "Run `olmconsole check`, which offers to relink the Subscription without downtime. The alternative is to "
        "delete both the Subscription and the CSV and subscribe again. CRDs and custom resources stay.",
        origin=Origin.RESOLVER,
        culprit="CSV {csv}",
        code=codes.CSV_UNREFERENCED,
        command=_INSTALLED,
    ),
    KnownError(
        "dependency-conflict",
        _NEEDS_PACKAGE,
        "{bundle} needs the package {package}[ in the range {versions}], and something else in the namespace needs "
        "another version. A namespace can hold only one version of a package.",
        "Move the Subscription of {package} to a channel with a version that fits, or choose a version of {bundle} "
        "that accepts the installed one.",
        origin=Origin.RESOLVER,
        culprit="bundle {bundle}",
        code=codes.DEPENDENCY_UNMET,
        within=(*_ONE_OF_PACKAGE, *_ONE_OF_API),
        command=_INSTALLED,
    ),
    KnownError(
        "dependency-package-missing",
        _NEEDS_PACKAGE,
        "{bundle} needs the package {package}[ in the range {versions}], which OLM cannot install from the catalogs "
        "that this namespace can use.",
        "Add a catalog that has that version of {package}. If the catalog is a mirror, add the package to it.",
        origin=Origin.RESOLVER,
        culprit="bundle {bundle}",
        code=codes.DEPENDENCY_UNMET,
        command="get packagemanifest {package} -n {namespace} -o yaml",
    ),
    KnownError(
        "dependency-api-missing",
        (
            "bundle {bundle} requires an operator providing an API with group: {group}, version: {version}, kind: "
            "{kind}",
        ),
        "{bundle} needs an operator that provides the API {kind} ({group}/{version}), and OLM finds none that it can "
        "install. A CRD that was installed without OLM does not count.",
        "Add a catalog with an operator that provides this API. If the catalog is a mirror, add that operator to it.",
        origin=Origin.RESOLVER,
        culprit="bundle {bundle}",
        code=codes.DEPENDENCY_UNMET,
    ),
    KnownError(
        "dependency-unmet",
        (*_REQUIRES, "{path}/{bundle} has a dependency without any candidates"),
        "{bundle} needs an operator[ {needs}] that OLM cannot install in this namespace.",
        "Read the bundle's dependencies and constraints in the catalog, and add a catalog that satisfies them.",
        origin=Origin.RESOLVER,
        culprit="bundle {bundle}",
        code=codes.DEPENDENCY_UNMET,
    ),
    KnownError(
        "no-candidates",
        ("{subscription} has a dependency without any candidates",),
        "No operator in the catalogs matches {subscription}. This old version of OLM does not say which field is "
        "wrong.",
        "Compare the Subscription's spec.source, spec.sourceNamespace, spec.name, spec.channel and spec.startingCSV "
        "with the catalog, and check that the catalog's pod is ready.",
        origin=Origin.RESOLVER,
        culprit="Subscription {subscription}",
        code=codes.OPERATOR_NOT_IN_CATALOG,
    ),
    KnownError(
        "channel-heads-unnamed",
        ("found multiple channel heads: {heads*}, please check", "head of channel not found"),
        "A channel in the catalog does not have exactly one newest version[: {heads}].",
        _REBUILD,
        origin=Origin.RESOLVER,
        code=codes.UPGRADE_GRAPH_BROKEN,
    ),
    KnownError(
        "subscriptions-duplicate",
        ("subscription {first} exists ... subscription {second} exists",),
        "The Subscriptions {first} and {second} ask for different versions of the package {package}. A "
        "namespace can hold only one.",
        "Delete the Subscription that you do not need. Deleting a Subscription leaves the operator running.",
        origin=Origin.RESOLVER,
        culprit="Subscription {first} and {second}",
        code=codes.SUBSCRIPTION_DUPLICATE,
        within=_ONE_OF_PACKAGE,
        command=_INSTALLED,
    ),
    KnownError(
        "versions-conflict",
        _ONE_OF_PACKAGE,
        "More than one version of the package {package} is asked for, and a namespace can hold only one.",
        "Look for a second CSV or Subscription of {package} in the namespace, and remove the one that is left over.",
        origin=Origin.RESOLVER,
        culprit="package {package}",
        code=codes.SUBSCRIPTION_BLOCKED,
        command=_INSTALLED,
    ),
    KnownError(
        "providers-conflict",
        ("{first} and {second} provide {api} ({version})", *_ONE_OF_API),
        "More than one operator in the namespace would provide the API {api} ({version})[: {first} and {second}].",
        "Keep only one of these operators in the namespace. If one package replaces the other, remove the old "
        "Subscription and CSV first.",
        origin=Origin.RESOLVER,
        culprit="API {api}",
        code=codes.API_OWNER_CONFLICT,
        within=("constraints not satisfiable", "subscription {subscription} exists"),
        command=_INSTALLED,
    ),
)
