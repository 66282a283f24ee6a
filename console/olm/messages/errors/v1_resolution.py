"""operator-controller finds no single bundle for a ClusterExtension, or cannot read a catalog."""

from functools import partial

from console.olm.messages.known_error import KnownError, Origin, Rank, Retry

_error = partial(KnownError, origin=Origin.EXTENSION)
_UPGRADING = 'error upgrading from ... version "{installed}"'
_NO_BUNDLES = ('no bundles found for package "{package}"', 'no package "{package}"')
_IN_CATALOG = ('error getting package "{package}" from catalog "{cluster_catalog}"',)
_CATALOG = "get clustercatalog {cluster_catalog} -o yaml"

ERRORS = (
    _error(
        "extension-catalogs-tie",
        (
            'package "{package}" ... in multiple catalogs with the same priority [{catalogs*}]',
            'package "{package}" ... in multiple catalogs',
            "in multiple catalogs with the same priority",
        ),
        "The package[ {package}] is in several ClusterCatalogs that have the same priority[: {catalogs}]. OLM v1 "
        "does not choose between them.",
        "Give one of those ClusterCatalogs a higher spec.priority, or select one in the ClusterExtension's "
        "spec.source.catalog.selector.",
        culprit="[package {package}]",
        command="get clustercatalogs -o custom-columns=NAME:.metadata.name,PRIORITY:.spec.priority",
    ),
    _error(
        "extension-no-upgrade-edge",
        tuple(f'{_UPGRADING}: {words} matching version "{{version*}}"' for words in _NO_BUNDLES),
        "No bundle of {package} matches the version {version} and directly succeeds the installed version "
        "{installed}. OLM v1 follows only one upgrade edge at a time, and never goes back by itself.",
        "If that version is several upgrades ahead, set spec.source.catalog.version to each version on the way, "
        "which `olmconsole upgrade --to` does. If it is an earlier version, use `olmconsole rollback`. Otherwise, "
        "check the version and the channels against the catalog.",
        culprit="package {package}",
    ),
    _error(
        "extension-installed-version-gone",
        tuple(f"{_UPGRADING}: {words}" for words in _NO_BUNDLES),
        "The catalogs have neither the installed version {installed} of {package} nor a successor of it in the "
        "ClusterExtension's channels.",
        "Check spec.source.catalog.channels and .selector against the ClusterCatalogs. If the catalog was pruned or "
        "mirrored in part, add the installed version or one of its successors to it.",
        culprit="package {package}",
    ),
    _error(
        "extension-no-bundle",
        (
            *(f'{words} matching version "{{version*}}" in channels [{{channels*}}]' for words in _NO_BUNDLES),
            *(f'{words} matching version "{{version*}}"' for words in _NO_BUNDLES),
            *(f"{words} in channels [{{channels*}}]" for words in _NO_BUNDLES),
            _NO_BUNDLES[0],
            'no package "{package}" found',
        ),
        "No ClusterCatalog that the ClusterExtension selects has the package {package}[ at version {version}][ in "
        "channel {channels}].",
        "Correct the packageName, version, channels or selector in spec.source.catalog. `olmconsole search "
        "{package}` shows what the catalogs offer. OLM v1 reads only ClusterCatalogs.",
        culprit="package {package}",
    ),
    _error(
        "extension-has-dependency",
        ('bundle "{bundle}" has a dependency declared via property "{property}"',),
        "Bundle {bundle} declares a dependency ({property}), and OLM v1 installs no bundle that has one, even if the "
        "dependency is already installed.",
        "Use a version without the dependency, or install this package with OLM v0.",
        retry=Retry.NEVER,
        culprit="bundle {bundle}",
    ),
    _error(
        "extension-range-invalid",
        ('desired version range "{version*}" is invalid',),
        "The version range {version} cannot be parsed.",
        "Correct spec.source.catalog.version. It takes a version, or a range such as ~1.2 or >=1.2.0 <2.0.0.",
    ),
    _error(
        "extension-selector-invalid",
        ("desired catalog selector is invalid: {detail*}", "invalid catalog selector: {detail*}"),
        "The catalog selector is not a valid label selector: {detail}.",
        "Correct spec.source.catalog.selector.",
    ),
    _error(
        "extension-catalog-not-served",
        ('catalog "{cluster_catalog}" is not being served', 'catalog "{cluster_catalog}" has a nil status'),
        "ClusterCatalog {cluster_catalog} is not being served. OLM v1 installs nothing while any catalog that the "
        "ClusterExtension selects is not served, even one that does not have the package.",
        "Fix that ClusterCatalog, set its spec.availabilityMode to Unavailable, or leave it out with "
        "spec.source.catalog.selector.",
        culprit="ClusterCatalog {cluster_catalog}",
        command=_CATALOG,
    ),
    _error(
        "extension-catalog-not-cached",
        ('cache for catalog "{cluster_catalog}" not found',),
        "operator-controller has not downloaded ClusterCatalog {cluster_catalog} from catalogd yet.",
        "This passes soon after either of them starts. If it lasts, check that catalogd is running, and look for "
        "that catalog in the log of operator-controller.",
        retry=Retry.NOW,
        culprit="ClusterCatalog {cluster_catalog}",
    ),
    _error(
        "extension-catalogd-certificate",
        ("x509: {detail*}",),
        "operator-controller does not accept the certificate of catalogd: {detail}.",
        "Check that catalogd's certificate has been issued and has not expired, and then restart operator-controller "
        "so that it loads the current CA.",
        within=_IN_CATALOG,
        culprit="catalogd",
    ),
    _error(
        "extension-catalogd-unreachable",
        ("error performing request", "received unexpected response status code {status}"),
        "operator-controller cannot download ClusterCatalog {cluster_catalog} from catalogd[, which answers with "
        "status {status}].",
        "Check that catalogd is running, and that no NetworkPolicy or HTTP proxy comes between the two. The proxy "
        "settings must have .svc in NO_PROXY.",
        within=_IN_CATALOG,
        culprit="catalogd",
    ),
    _error(
        "extension-catalog-invalid",
        (
            "error finding upgrade edges: {detail*}",
            "error parsing catalog contents: {detail*}",
            'error loading package "{package}": {detail*}',
            'error getting resolved bundle version for bundle "{bundle}": {detail*}',
        ),
        "The catalog's entries[ for {package}] are not valid: {detail}.",
        "Correct the catalog, and check it with opm validate. Until then, select another catalog.",
        culprit="[ClusterCatalog {cluster_catalog}]",
    ),
    _error(
        "extension-catalogs-gone",
        ("catalog content unavailable and no",),
        "No ClusterCatalog offers the package, and OLM v1 has no installed release to keep running.",
        "Create or restore the ClusterCatalog that has the package.",
        command="get clustercatalogs",
    ),
    _error(
        "extension-resolution-failed",
        ("error walking catalogs: {detail*}", f"{_UPGRADING}: {{detail*}}", "failed to resolve bundle: {detail*}"),
        "OLM v1 cannot choose a bundle for the ClusterExtension: {detail}.",
        "Check the conditions of the ClusterCatalogs. The log of operator-controller has more detail.",
        rank=Rank.WRAPPER,
        command="get clustercatalogs",
    ),
)
