"""What the catalogs offer in place of what a Subscription asks for, and what to change."""

from collections.abc import Iterator
from difflib import get_close_matches

from console.analysis.catalogs import excluding_group, manifest_of, visible_catalogs
from console.analysis.wording import choices, place
from console.model.catalogs import CatalogSource, PackageManifest
from console.model.facts import NotInCatalog
from console.model.managers import describe_managers, without_olm
from console.model.names import EXCLUDE_GLOBAL_CATALOGS
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View

FIELDS = {
    "catalog": "spec.source and spec.sourceNamespace",
    "package": "spec.name, or spec.source if another catalog has it",
    "channel": "spec.channel",
    "startingCSV": "spec.startingCSV, or remove it",
    "": "spec.source, spec.name, spec.channel or spec.startingCSV",
}


def packages_in_catalog(view: View, subscription: Subscription) -> list[str]:
    manifests = view.all(PackageManifest, subscription.catalog.namespace)
    return [manifest.package for manifest in manifests if manifest.catalog == subscription.catalog]


def fix_for(view: View, subscription: Subscription, what: NotInCatalog) -> tuple[str, tuple[str, ...]]:
    """Return the advice and the remedies."""
    if what == "channel" and (manifest := manifest_of(view, subscription)) and manifest.channels:
        # Only a channel that has the installed version is sure to lead on from it.
        keeping = [channel.name for channel in manifest.channels if subscription.installed_csv in channel.entries]
        wanted = " or ".join(keeping[:3]) or manifest.default_channel or manifest.channels[0].name
        return f"Set its spec.channel to one that exists, such as {wanted}.", ("change-subscription",)
    if what in ("channel", "startingCSV"):
        return f"Correct its {FIELDS[what]}.", ("change-subscription",)
    catalog, package = view.get(CatalogSource, subscription.catalog), subscription.package
    if catalog and not visible_catalogs(subscription, [catalog]):
        seen = sorted({key.namespace for key, _ in subscription.catalog_health} - {subscription.namespace})
        shared = f"OLM's global namespace{f', {seen[0]}' if seen else ''}"
        advice = f"Move CatalogSource {catalog.name} to {place(subscription.namespace)}, or to {shared}"
        return f"{advice}, and set spec.sourceNamespace to match.", ("copy-catalog",)
    if catalog and (group := excluding_group(view, subscription)):
        advice = f"Remove the annotation {EXCLUDE_GLOBAL_CATALOGS} from OperatorGroup {group.name}"
        return f"{advice}, or create the catalog in {place(subscription.namespace)}.", ()
    visible = (found.key for found in visible_catalogs(subscription, view.all(CatalogSource)))
    others = [
        key for key in visible if key != subscription.catalog and view.find(PackageManifest.key_for(key, package))
    ]
    if others:
        advice = f"Set its spec.source to {others[0].name} and spec.sourceNamespace to {others[0].namespace}"
    elif what == "package" and subscription.installed_csv:
        advice = f"The catalog has dropped the package. Point spec.source at a catalog that has {package}"
    elif what == "package" and (close := _likely_packages(view, subscription)):
        advice = f"If you meant {close[0]}, set spec.name to that package"
    else:
        advice = f"Correct its {FIELDS[what]}"
    remedies = ("change-subscription",) if others else ()
    if managers := without_olm(subscription.meta.managers):
        return (
            f"{advice}. Deleting the Subscription will not last, because {describe_managers(managers)} creates it "
            f"again.",
            remedies,
        )
    kept = ", which leaves the operator running" if subscription.installed_csv else ""
    return f"{advice}. Or delete Subscription {subscription.name}{kept}.", (*remedies, "delete-subscription")


def _likely_packages(view: View, subscription: Subscription) -> list[str]:
    """A Subscription is usually named after its package."""
    packages = packages_in_catalog(view, subscription)
    return get_close_matches(subscription.package[:100], packages, n=1) or [
        name for name in packages if name == subscription.name
    ]


def what_exists(view: View, subscription: Subscription, what: NotInCatalog, value: str) -> Iterator[str]:
    read = [catalog.key for catalog in visible_catalogs(subscription, view.all(CatalogSource))]
    catalogs = sorted({*read, *(key for key, _ in subscription.catalog_health)})
    offering = [key.path for key in catalogs if view.find(PackageManifest.key_for(key, subscription.package))]
    own = manifest_of(view, subscription)
    if what == "catalog":
        yield from choices(
            "Catalogs that the Subscription can use", subscription.catalog.path, [key.path for key in catalogs]
        )
    elif what == "package":
        yield from choices("Packages in that catalog", value, packages_in_catalog(view, subscription))
    elif own and what == "startingCSV":
        name = subscription.channel or own.default_channel
        versions = [
            csv for channel in own.channels if channel.name == name for csv in channel.entries or [channel.head]
        ]
        yield from choices("Versions in that channel", value, versions)
    elif own:
        yield from choices("Channels of the package", value, [channel.name for channel in own.channels])
        yield f"The default channel is {own.default_channel or 'not set'}."
    else:
        yield "The package's PackageManifest was not read, so its channels and versions are not known."
    if what in ("catalog", "package") and offering:
        yield f"Package {subscription.package} is in {listing(offering)}."
