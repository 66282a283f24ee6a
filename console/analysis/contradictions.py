"""Holds a resolver's error against the objects. OLM's condition can outlive its cause by many minutes."""

from collections.abc import Iterator

from console.analysis.catalogs import excluding_group, followed_channel, manifest_of, visible_catalogs
from console.analysis.namespaces import OperatorNamespace
from console.model import kinds
from console.model.catalogs import CatalogSource, PackageManifest
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.olm.messages import NotFound, ResolutionError
from console.state.view import View


def contradiction(view: View, namespace: OperatorNamespace, error: ResolutionError) -> str:
    """One sentence, or nothing. The clauses conflict only all together, so one that is untrue is enough."""
    return next(_contradictions(view, namespace, error), "")


def _contradictions(view: View, namespace: OperatorNamespace, error: ResolutionError) -> Iterator[str]:
    for name in (*error.unreferenced, *error.installed):
        if view.absent(Key(kinds.CSV, namespace.name, name)):
            yield f"CSV {name}, which the message names, no longer exists."
    for name in () if error.requirements else error.unreferenced:
        if (claim := namespace.claims.get(name)) and claim.installed_csv == name == claim.current_csv:
            yield f"Subscription {claim.name} now refers to {name}."
    # A list of Subscriptions in a dump may be a selection, so the CSVs must show that nothing was left out.
    complete = bool(namespace.csvs) and all(name in namespace.claims for name in namespace.csvs)
    for name in error.subscriptions:
        key = Key(kinds.SUBSCRIPTION, namespace.name, name)
        if view.absent(key) and (complete or view.departed(key)):
            yield f"Subscription {name}, which the message names, no longer exists."
    for missing in error.not_found:
        if (subscription := namespace.subscriptions.get(missing.subscription)) and (
            found := _found(view, subscription, missing)
        ):
            yield found
    if error.dead_catalogs and all(_is_ready(view, key) or view.absent(key) for key in error.dead_catalogs):
        key = error.dead_catalogs[0]
        yield f"Catalog {key.path} {'is READY' if _is_ready(view, key) else 'no longer exists'}."


def _is_ready(view: View, key: Key) -> bool:
    catalog = view.get(CatalogSource, key)
    return catalog is not None and catalog.state == "READY"


def _found(view: View, subscription: Subscription, missing: NotFound) -> str:
    asked = {
        "catalog": subscription.catalog.name,
        "package": subscription.package,
        "channel": subscription.channel or missing.value,
        "startingCSV": subscription.starting_csv,
    }
    if asked.get(missing.what, missing.value) != missing.value:
        return f"Subscription {subscription.name} no longer asks for {missing.what} {missing.value}."
    catalog = view.get(CatalogSource, subscription.catalog)
    if (
        not catalog
        or catalog.state != "READY"
        or not visible_catalogs(subscription, [catalog])
        or excluding_group(view, subscription)
    ):
        return ""
    manifest, channel = manifest_of(view, subscription), followed_channel(view, subscription)
    if missing.what == "catalog":
        # With its packages unread, a catalog that this operator was installed from is taken not to be empty.
        unread = not view.is_complete(PackageManifest.KIND, catalog.namespace)
        serves = any(other.catalog == catalog.key for other in view.all(PackageManifest, catalog.namespace))
        return (
            f"Catalog {catalog.key.path} exists and is READY."
            if serves or (unread and subscription.installed_csv)
            else ""
        )
    offered = {"package": manifest, "channel": channel, "startingCSV": channel and missing.value in channel.entries}
    return f"Catalog {catalog.key.path} offers {missing.what} {missing.value}." if offered.get(missing.what) else ""
