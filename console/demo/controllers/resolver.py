"""OLM's resolver, for packages without dependencies. It fails in OLM's own words."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from console.demo.bundle import Bundle
from console.demo.registry import DEFAULT_CHANNEL, Channels
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import Subscription

Offers = Mapping[Key, Mapping[str, Channels]]  # By catalog, then by package.


class Unsatisfiable(Exception):
    def __init__(self, *clauses: str) -> None:
        super().__init__(f"constraints not satisfiable: {', '.join(sorted(clauses))}")


class ResolvedBundle(NamedTuple):
    subscription: Subscription
    bundle: Bundle
    replaces: str


def resolve(subscriptions: Sequence[Subscription], csvs: Sequence[Csv], offers: Offers) -> list[ResolvedBundle]:
    """The bundles to install. One package that cannot be settled fails the whole namespace."""
    installed = {csv.name: csv for csv in csvs}
    referenced = {subscription.installed_csv for subscription in subscriptions}
    choices = []
    for package in dict.fromkeys(subscription.package for subscription in subscriptions):
        options = {
            subscription.name: _options(subscription, installed.get(subscription.installed_csv), offers)
            for subscription in subscriptions
            if subscription.package == package
        }
        strays = [csv for csv in csvs if csv.package == package and csv.name not in referenced]
        first, *others = options.values()
        agreed = next((option for option in first if all(option in offered for offered in others)), None)
        if strays or agreed is None:
            raise _conflict(package, {name: list(offered) for name, offered in options.items()}, strays)
        choices += [choice for offered in options.values() if (choice := offered[agreed])]
    return choices


def _options(subscription: Subscription, current: Csv | None, offers: Offers) -> dict[str, ResolvedBundle | None]:
    """What would satisfy a Subscription, best first. None is to keep what is installed."""
    catalog, package = subscription.catalog, subscription.package
    channel = subscription.channel or DEFAULT_CHANNEL
    packages = offers.get(catalog, {})
    bundles = packages.get(package, {}).get(channel, [])
    if not packages:
        raise _nothing(subscription, f"from catalog {catalog.name} in namespace {catalog.namespace}")
    if package not in packages:
        raise _nothing(subscription, f"in package {package} in the catalog")
    place = f"in channel {channel} of package {package} in the catalog"
    if not bundles:
        raise _nothing(subscription, place)
    if current:
        bundles = [later for earlier, later in pairwise(bundles) if earlier.name == current.name]
    elif subscription.starting_csv:
        bundles = [bundle for bundle in bundles if bundle.name == subscription.starting_csv]
        if not bundles:
            raise _nothing(subscription, f"with name {subscription.starting_csv} {place}")
    options: dict[str, ResolvedBundle | None] = {
        f"{catalog.name}/{catalog.namespace}/{channel}/{bundle.name}": ResolvedBundle(
            subscription, bundle, current.name if current else ""
        )
        for bundle in reversed(bundles)
    }
    return options | {_existing(current): None} if current else options


def _nothing(subscription: Subscription, where: str) -> Unsatisfiable:
    subject = f"subscription {subscription.name}"
    return Unsatisfiable(f"no operators found {where} referenced by {subject}", f"{subject} exists")


def _conflict(package: str, options: Mapping[str, list[str]], strays: Sequence[Csv]) -> Unsatisfiable:
    rivals = sorted({*(option for offered in options.values() for option in offered), *map(_existing, strays)})
    clauses = [f"{_joined(rivals, 'and')} originate from package {package}"]
    clauses += [f"clusterserviceversion {csv.name} exists and is not referenced by a subscription" for csv in strays]
    for name, offered in options.items():
        wanted = f"at least one of {_joined(offered, 'or')}" if len(offered) > 1 else offered[0]
        clauses += [f"subscription {name} exists", f"subscription {name} requires {wanted}"]
    return Unsatisfiable(*clauses)


def _existing(csv: Csv) -> str:
    return f"@existing/{csv.namespace}//{csv.name}"


def _joined(items: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), items[-1])))
