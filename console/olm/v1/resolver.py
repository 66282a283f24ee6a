"""What OLM v1 would install for a ClusterExtension. It resolves each one alone, and installs no dependency."""

from collections.abc import Sequence
from typing import Any

from console.model.errors import CannotProceed
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage, ContentOf, VisibleCatalog
from console.olm.channels import Edges
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd, UpgradeRoute, without_successor
from console.olm.v1.version_ranges import allows
from console.olm.versions import LOWEST, identifiers, precedence


class _CatalogOffer:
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
        return max(allowed, key=lambda bundle: (self.is_current(bundle), _order(bundle)), default=None)


def extension_route(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf
) -> UpgradeRoute:
    """`catalogs` are those that its selector matches."""
    try:
        packages = [(catalog, content_of(catalog).packages.get(operator.package)) for catalog in catalogs]
    except CannotProceed as error:
        return UpgradeRoute((), RouteEnd.UNKNOWN, error.message)
    offers = [_CatalogOffer(catalog, package, operator.channels) for catalog, package in packages if package]
    head = max((bundle for offer in offers for bundle in offer.bundles), key=_order, default=None)
    if head is None:
        missing = f"Channel {listing(operator.channels)}" if offers else f"Package {operator.package}"
        return UpgradeRoute((), RouteEnd.FAILS, f"{missing} is not in the catalog.")
    if operator.version_range and allows(operator.version_range, head.version) is None:
        return UpgradeRoute(
            (), RouteEnd.UNKNOWN, f"Its version range, {operator.version_range}, could not be read.", head
        )
    hops: list[Hop] = []
    seen = {operator.installed.version} if operator.installed else set()
    while isinstance(pick := _resolve(operator, offers, head), Pick) and pick.bundle.version not in seen:
        hops.append(Hop(pick))
        seen.add(pick.bundle.version)
        operator = operator._replace(installed=pick.bundle)
    if isinstance(pick, str):
        return UpgradeRoute(tuple(hops), RouteEnd.FAILS, pick, head)
    return UpgradeRoute(tuple(hops), *_why_no_further(operator, offers, pick.bundle, head), head)


def extension_successors(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf
) -> list[Pick]:
    """Return each upgrade that OLM would make if the extension named exactly that version. Raises CannotProceed."""
    packages = [(catalog, content_of(catalog).packages.get(operator.package)) for catalog in catalogs]
    offers = [_CatalogOffer(catalog, package, operator.channels) for catalog, package in packages if package]
    installed = operator.installed
    reachable = {bundle.version: bundle for offer in offers for bundle in offer.reachable(operator)}.values()
    later = (bundle for bundle in reachable if installed is None or _order(bundle) > _order(installed))
    picks = (_resolve(operator._replace(version_range=bundle.version), offers, bundle) for bundle in later)
    return [pick for pick in picks if isinstance(pick, Pick)]


def _order(bundle: Bundle) -> tuple[Any, ...]:
    """Build metadata stands for the release, where a bundle gives none."""
    return precedence(bundle.version) or LOWEST, identifiers(bundle.release or bundle.version.partition("+")[2])


def _resolve(operator: ManagedOperator, offers: Sequence[_CatalogOffer], head: Bundle) -> Pick | str:
    """Or why OLM reports an error."""
    found = [(offer, bundle) for offer in offers if (bundle := offer.best(operator))]
    if not found:
        return _nothing_matches(operator, offers, head)
    ranks = [(offer.is_current(bundle), offer.catalog.priority) for offer, bundle in found]
    best = [choice for choice, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1:
        names = listing(offer.catalog.key.name for offer, _ in best)
        return f"The catalogs {names} all offer {operator.package}, and have the same priority."
    offer, bundle = best[0]
    if bundle.requires:
        return f"{bundle.name} requires {bundle.requires[0]}, and OLM v1 installs no bundle that has a dependency."
    return Pick(bundle, offer.catalog.key, offer.channel_of[bundle.name], operator.key, operator.installed)


def _nothing_matches(operator: ManagedOperator, offers: Sequence[_CatalogOffer], head: Bundle) -> str:
    wanted, installed = operator.version_range, operator.installed
    if wanted and not any(allows(wanted, bundle.version) for offer in offers for bundle in offer.bundles):
        return f"No version in the catalog is within its version range, {wanted}."
    if wanted and installed:
        return f"No version within {wanted} is a direct successor of {installed.title}, and OLM v1 takes no other."
    return without_successor(installed or head, head, in_channel=False)[1]


def _why_no_further(
    operator: ManagedOperator, offers: Sequence[_CatalogOffer], last: Bundle, head: Bundle
) -> tuple[RouteEnd, str]:
    later = (bundle for offer in offers for bundle in offer.reachable(operator) if _order(bundle) > _order(last))
    if successor := max(later, key=_order, default=None):
        if operator.version_range and not allows(operator.version_range, successor.version):
            return RouteEnd.PINNED, f"Its version range, {operator.version_range}, keeps it from {successor.title}."
        deprecated = any(not offer.is_current(successor) for offer in offers)
        cause = "is deprecated" if deprecated else "is in a catalog with a lower priority"
        return RouteEnd.PINNED, f"{successor.title} {cause}, so OLM stays at {last.title}."
    return without_successor(last, head, in_channel=True)
