"""Which catalogs a namespace sees, and whether they answer."""

from collections.abc import Iterable

from semver import Version

from console.model.catalogs import CatalogSource, Channel, PackageManifest
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.olm.messages import read_message
from console.state.view import View

# OLM's global namespace is a flag of catalog-operator. These are upstream's value and OpenShift's.
_USUALLY_GLOBAL = frozenset({"olm", "openshift-marketplace"})
_ERRORS = {
    "RegistryServerError": "has no registry server",
    "ConfigMapError": "cannot read its ConfigMap",
    "SpecInvalidError": "has an invalid spec",
}


def connection_problem(catalog: CatalogSource) -> str:
    """What its own status says is wrong, to follow its name. OLM leaves an old reason beside READY."""
    if catalog.state == "READY":
        return ""
    return _ERRORS.get(catalog.reason) or ("does not answer" if catalog.state == "TRANSIENT_FAILURE" else "")


def global_namespaces(subscription: Subscription) -> frozenset[str]:
    """A Subscription's `catalogHealth` lists the catalogs of its own namespace and of the global one."""
    listed = frozenset(key.namespace for key, _ in subscription.catalog_health) - {subscription.namespace}
    return listed or _USUALLY_GLOBAL


def consulted_namespaces(view: View, subscription: Subscription) -> set[str]:
    """Those whose catalogs the resolver uses for it."""
    return {subscription.namespace, *global_catalog_namespaces(view, subscription.namespace, subscription)}


def global_catalog_namespaces(view: View, namespace: str, subscription: Subscription | None = None) -> frozenset[str]:
    """None of them, where the OperatorGroup excludes the global catalogs."""
    if any(group.excludes_global_catalogs for group in view.all(OperatorGroup, namespace)):
        return frozenset()
    if subscription is None:
        return _USUALLY_GLOBAL
    # Until OLM has listed the catalogs, the global namespace may have any name.
    guessed = () if subscription.catalog_health else (subscription.catalog.namespace,)
    return global_namespaces(subscription).union(guessed)


def visible_catalogs(subscription: Subscription, catalogs: Iterable[CatalogSource]) -> list[CatalogSource]:
    namespaces = {subscription.namespace, *global_namespaces(subscription)}
    return [catalog for catalog in catalogs if catalog.namespace in namespaces]


def excluding_group(view: View, subscription: Subscription) -> OperatorGroup | None:
    """The OperatorGroup that keeps the resolver from this Subscription's global catalog."""
    if subscription.catalog.namespace == subscription.namespace:
        return None
    groups = view.all(OperatorGroup, subscription.namespace)
    return next((group for group in groups if group.excludes_global_catalogs), None)


def manifest_of(view: View, subscription: Subscription) -> PackageManifest | None:
    return view.get(PackageManifest, PackageManifest.key_for(subscription.catalog, subscription.package))


def followed_channel(view: View, subscription: Subscription) -> Channel | None:
    manifest = manifest_of(view, subscription)
    return manifest.channel(subscription.channel) if manifest else None


def is_at_rest(subscription: Subscription) -> bool:
    """OLM has found nothing more to install for it."""
    return subscription.state == "AtLatestKnown" and subscription.current_csv == subscription.installed_csv


def is_off_head(view: View, subscription: Subscription) -> bool:
    channel = followed_channel(view, subscription)
    return channel is not None and channel.head not in ("", subscription.current_csv)


def is_behind(view: View, subscription: Subscription) -> bool:
    """Whether its channel provably has a newer version than any that OLM has planned for it."""
    channel, name = followed_channel(view, subscription), subscription.current_csv
    if channel is None or not name or channel.head in ("", name):
        return False
    csv = view.get(Csv, Key(Csv.KIND, subscription.namespace, name))
    if csv and Version.is_valid(csv.version) and Version.is_valid(channel.head_version):
        return Version.parse(channel.head_version) > csv.sort_version or name in channel.entries
    return name in channel.entries


def reported_source_state(subscription: Subscription) -> str:
    """OLM's word on the catalog that the Subscription names: "missing", "unhealthy" or nothing."""
    condition = subscription.raised("CatalogSourcesUnhealthy")
    if condition and condition.reason == "NoCatalogSourcesFound":
        return "missing"
    reading = read_message(condition.message) if condition else None
    if reading is None or "catalog" not in reading.values:
        return ""
    return "missing" if reading.id == "catalog-missing" else "unhealthy"


def unhealthy_catalogs(subscription: Subscription) -> list[Key]:
    """Those that its CatalogSourcesUnhealthy condition is about."""
    if not subscription.raised("CatalogSourcesUnhealthy"):
        return []
    own = [subscription.catalog] if reported_source_state(subscription) == "unhealthy" else []
    listed = (key for key, healthy in subscription.catalog_health if not healthy and key.name)
    return list(dict.fromkeys((*own, *listed)))
