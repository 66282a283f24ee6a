"""What OLM's resolvers start from, taken from the objects. It asks no catalog."""

from console.analysis.catalogs import consulted_namespaces
from console.analysis.namespaces import operator_namespace
from console.model import kinds
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.olm.bundle import Bundle, installed_bundle
from console.olm.catalog import VisibleCatalog
from console.olm.forecast import Forecast
from console.olm.operator import ManagedOperator, UpgradeRoute
from console.olm.v0.resolver import NamespaceState
from console.olm.v1.catalogs import consulted
from console.state.view import View, memoized


@memoized
def namespace_state(view: View, name: str) -> NamespaceState:
    """An upgrade that is under way counts as done."""
    namespace = operator_namespace(view, name)
    subscriptions = list(namespace.subscriptions.values())
    operators = tuple(subscribed_operator(view, subscription) for subscription in subscriptions)
    claimed = {operator.installed.name for operator in operators if operator.installed} | namespace.successors.keys()
    unreferenced = tuple(installed_bundle(csv) for csv in namespace.csvs.values() if csv.name not in claimed)
    whole = view.is_complete(kinds.SUBSCRIPTION, name) and view.is_complete(kinds.CSV, name)
    unread = "" if whole else f"Not every Subscription and CSV in {name} was read."
    return NamespaceState(name, operators, unreferenced, _visible_catalogs(view, subscriptions), unread)


def subscribed_operator(view: View, subscription: Subscription) -> ManagedOperator:
    present = (view.get(Csv, key) for key in reversed(subscription.csv_keys))
    csv = next((csv for csv in present if csv and not csv.is_copy and not csv.deleting), None)
    operator = ManagedOperator.of_subscription(subscription, csv)
    named = Key(kinds.CSV, subscription.namespace, subscription.installed_csv)
    unread = csv is None and named.name and not (view.absent(named) or view.find(named))
    return operator._replace(installed=Bundle(named.name, subscription.package)) if unread else operator


def _visible_catalogs(view: View, subscriptions: list[Subscription]) -> tuple[VisibleCatalog, ...]:
    namespaces = sorted({name for subscription in subscriptions for name in consulted_namespaces(view, subscription)})
    catalogs = {
        found.key: VisibleCatalog(found.key, found) for name in namespaces for found in view.all(CatalogSource, name)
    }
    for key in (subscription.catalog for subscription in subscriptions):
        if key.namespace in namespaces and key not in catalogs and not view.absent(key):
            catalogs[key] = VisibleCatalog(key)
    used = {key.namespace for key in catalogs}
    # Where they cannot be listed there may be more, and one of those may offer a dependency.
    others = (
        Key(kinds.CATALOG_SOURCE, name, "") for name in sorted(used) if not view.is_complete(kinds.CATALOG_SOURCE, name)
    )
    return (*catalogs.values(), *map(VisibleCatalog, others))


def selected_catalogs(view: View, extension: ClusterExtension) -> tuple[VisibleCatalog, ...]:
    if not view.is_complete(kinds.CLUSTER_CATALOG):
        return (VisibleCatalog(Key(kinds.CLUSTER_CATALOG, "", "")),)
    return tuple(VisibleCatalog(catalog.key, catalog) for catalog in consulted(extension, view.all(ClusterCatalog)))


def route_of(view: View, record: Subscription | ClusterExtension) -> UpgradeRoute | None:
    """None unless a forecast was made for the operator as it is now."""
    if (forecast := view.get(Forecast, Forecast.key_for(record.key))) is None:
        return None
    operator = (
        subscribed_operator(view, record) if isinstance(record, Subscription) else ManagedOperator.of_extension(record)
    )
    return forecast.route if forecast.operator == operator else None
