"""The model's resolver, on the demo's catalogs. It fails in OLM's own words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from console.demo.bundle import DemoBundle
from console.demo.registry import Registry
from console.model.catalogs import CatalogSource
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.olm.bundle import installed_bundle
from console.olm.catalog import VisibleCatalog
from console.olm.operator import ManagedOperator
from console.olm.v0.candidates import BundleOption, NotOffered
from console.olm.v0.resolver import NamespaceState, Resolved, Resolver, Unresolvable


class Unsatisfiable(Exception):
    def __init__(self, *clauses: str) -> None:
        super().__init__(f"constraints not satisfiable: {', '.join(sorted(clauses))}")


class ResolvedBundle(NamedTuple):
    subscription: Subscription
    bundle: DemoBundle
    replaces: str


def resolve(
    subscriptions: Sequence[Subscription],
    csvs: Sequence[Csv],
    catalogs: Mapping[Key, CatalogSource],
    registry: Registry,
) -> list[ResolvedBundle]:
    """The bundles to install. The demo's bundles have no dependencies."""
    by_key, installed = {found.key: found for found in subscriptions}, {csv.name: csv for csv in csvs}
    referenced = {subscription.installed_csv for subscription in subscriptions}
    state = NamespaceState(
        subscriptions[0].namespace,
        tuple(ManagedOperator.of_subscription(found, installed.get(found.installed_csv)) for found in subscriptions),
        tuple(installed_bundle(csv) for csv in csvs if csv.name not in referenced),
        tuple(VisibleCatalog(key, catalog) for key, catalog in catalogs.items()),
    )
    resolver = Resolver(state, lambda catalog: registry.read(catalogs[catalog.key]))
    resolution = resolver.resolve(state)
    if not isinstance(resolution, Resolved):
        missing = resolution.missing if isinstance(resolution, Unresolvable) else None
        raise _nothing(missing) if missing else _conflict(resolver, state)
    return [
        ResolvedBundle(
            by_key[pick.operator],
            registry.served(catalogs[pick.catalog].image)[pick.bundle.name],
            pick.replaces.name if pick.replaces else "",
        )
        for pick in resolution.picks
        if not pick.is_dependency
    ]


def _nothing(missing: NotOffered) -> Unsatisfiable:
    operator, catalog = missing.operator, missing.operator.catalog
    assert catalog
    place = f"in channel {''.join(operator.channels)} of package {operator.package} in the catalog"
    where = {
        "catalog": f"from catalog {catalog.name} in namespace {catalog.namespace}",
        "package": f"in package {operator.package} in the catalog",
        "channel": place,
        "startingCSV": f"with name {operator.starting_csv} {place}",
    }[missing.what]
    subject = f"subscription {operator.key.name}"
    return Unsatisfiable(f"no operators found {where} referenced by {subject}", f"{subject} exists")


def _conflict(resolver: Resolver, state: NamespaceState) -> Unsatisfiable:
    """Over the first package that cannot be settled by itself."""
    parts = (_of_package(state, operator.package) for operator in state.operators)
    part = next((part for part in parts if not isinstance(resolver.resolve(part), Resolved)), state)
    options = {
        operator.key.name: [
            _identifier(option, state.name) for option in resolver.candidates.for_subscription(operator)
        ]
        for operator in part.operators
    }
    strays = [_identifier(BundleOption(bundle), state.name) for bundle in part.unreferenced]
    rivals = sorted({*(option for offered in options.values() for option in offered), *strays})
    clauses = [f"{_joined(rivals, 'and')} originate from package {part.operators[0].package}"]
    for bundle in part.unreferenced:
        clauses.append(f"clusterserviceversion {bundle.name} exists and is not referenced by a subscription")
    for name, offered in options.items():
        wanted = f"at least one of {_joined(offered, 'or')}" if len(offered) > 1 else offered[0]
        clauses += [f"subscription {name} exists", f"subscription {name} requires {wanted}"]
    return Unsatisfiable(*clauses)


def _of_package(state: NamespaceState, package: str) -> NamespaceState:
    return state._replace(
        operators=tuple(operator for operator in state.operators if operator.package == package),
        unreferenced=tuple(bundle for bundle in state.unreferenced if bundle.package == package),
    )


def _identifier(option: BundleOption, namespace: str) -> str:
    source = f"{option.catalog.name}/{option.catalog.namespace}" if option.catalog else f"@existing/{namespace}"
    return f"{source}/{option.channel}/{option.bundle.name}"


def _joined(items: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), items[-1])))
