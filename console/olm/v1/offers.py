"""What the catalogs offer to a ClusterExtension, and the edges between those versions."""

from collections import deque
from collections.abc import Sequence
from typing import Any

from console.model.errors import CannotProceed
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage, ContentOf, VisibleCatalog
from console.olm.channels import Edges
from console.olm.operator import ManagedOperator, RouteEnd, UpgradeRoute
from console.olm.v1.version_ranges import allows
from console.olm.versions import LOWEST, identifiers, precedence


class CatalogOffer:
    """The bundles of one catalog that are in the extension's channels."""

    def __init__(self, catalog: VisibleCatalog, package: CatalogPackage, channels: Sequence[str]) -> None:
        self.catalog, self.package = catalog, package
        followed = [name for name in package.channel_names() if name in channels or not channels]
        entries = [(entry, name) for name in reversed(followed) for entry in package.channels[name]]
        self.channel_of = {entry.name: name for entry, name in entries}
        self.bundles = [package.bundles[name] for name in self.channel_of]
        self._by_version = {bundle.version: bundle for bundle in self.bundles}
        self._edges = Edges([entry for entry, _ in entries])

    def reachable(self, operator: ManagedOperator) -> list[Bundle]:
        """The installed version is among them only if the catalog still has it."""
        if (installed := operator.installed) is None or operator.self_certified:
            return self.bundles
        successors = (
            self.package.bundles[entry.name] for entry in self._edges.successors(installed.name, installed.version)
        )
        return [*successors, *filter(None, [self._by_version.get(installed.version)])]

    def is_current(self, bundle: Bundle) -> bool:
        return not self.package.deprecation("olm.bundle", bundle.name)

    def best(self, operator: ManagedOperator) -> Bundle | None:
        wanted = operator.version_range
        allowed = (bundle for bundle in self.reachable(operator) if not wanted or allows(wanted, bundle.version))
        return max(allowed, key=lambda bundle: (self.is_current(bundle), bundle_order(bundle)), default=None)


def offers_for(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf
) -> list[CatalogOffer] | UpgradeRoute:
    """Return what the catalogs offer or, if that is nothing or not known, a route that says so."""
    try:
        packages = [(catalog, content_of(catalog).packages.get(operator.package)) for catalog in catalogs]
    except CannotProceed as error:
        return UpgradeRoute((), RouteEnd.UNKNOWN, error.message)
    offers = [CatalogOffer(catalog, package, operator.channels) for catalog, package in packages if package]
    if any(offer.bundles for offer in offers):
        return offers
    missing = f"Channel {listing(operator.channels)}" if offers else f"Package {operator.package}"
    return UpgradeRoute((), RouteEnd.FAILS, f"{missing} is not in the catalog.")


def head_of(offers: Sequence[CatalogOffer]) -> Bundle:
    return max((bundle for offer in offers for bundle in offer.bundles), key=bundle_order)


def bundle_order(bundle: Bundle) -> tuple[Any, ...]:
    """Build metadata stands for the release, where a bundle gives none."""
    return precedence(bundle.version) or LOWEST, identifiers(bundle.release or bundle.version.partition("+")[2])


def is_named(bundle: Bundle, wanted: str) -> bool:
    return wanted == bundle.name or wanted.removeprefix("v") == bundle.version


def successors_of(operator: ManagedOperator, offers: Sequence[CatalogOffer], start: Bundle | None) -> list[Bundle]:
    """Return the later versions that OLM accepts after `start`, in its order of preference."""
    moved = operator._replace(installed=start)
    found = [(offer.is_current(bundle), bundle) for offer in offers for bundle in offer.reachable(moved)]
    found.sort(key=lambda choice: (choice[0], bundle_order(choice[1])), reverse=True)
    return [bundle for _, bundle in found if start is None or bundle_order(bundle) > bundle_order(start)]


def shortest_path(operator: ManagedOperator, offers: Sequence[CatalogOffer], to: str) -> list[Bundle] | None:
    def is_wanted(bundle: Bundle) -> bool:
        return is_named(bundle, to) or bool(allows(to, bundle.version))

    if operator.installed and is_wanted(operator.installed):
        return []
    paths, seen = deque[list[Bundle]]([[]]), set[str]()
    while paths:
        path = paths.popleft()
        for bundle in successors_of(operator, offers, path[-1] if path else operator.installed):
            if is_wanted(bundle):
                return [*path, bundle]
            if bundle.name not in seen:
                seen.add(bundle.name)
                paths.append([*path, bundle])
    return None
