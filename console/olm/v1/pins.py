"""The versions that a ClusterExtension can be pinned to, one after another."""

from collections.abc import Iterator, Sequence

from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import ContentOf, VisibleCatalog
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd, UpgradeRoute, without_successor
from console.olm.v1.offers import (
    CatalogOffer,
    bundle_order,
    head_of,
    is_named,
    offers_for,
    shortest_path,
    successors_of,
)
from console.olm.v1.resolver import preferred_pick
from console.olm.v1.version_ranges import allows


def pinned_route(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf, to: str = ""
) -> UpgradeRoute:
    """Return the hops that moving the extension's pin would install, whatever its version range is now.

    `to` is a version, a range or a bundle's name. Without it, the route goes as far as the edges lead.
    """
    offers = offers_for(operator, catalogs, content_of)
    if isinstance(offers, UpgradeRoute):
        return offers
    head = head_of(offers)
    by_edges = operator._replace(version_range="", self_certified=False)
    path = shortest_path(by_edges, offers, to) if to else list(_highest_successors(by_edges, offers))
    if path is None and operator.self_certified:
        path = shortest_path(operator, offers, to)
    if path is None:
        return UpgradeRoute((), RouteEnd.STRANDED, _no_path(operator, offers, to), head)
    hops: list[Hop] = []
    for bundle in path:
        pick = preferred_pick(operator._replace(version_range=bundle.version), offers, head)
        if isinstance(pick, str):
            return UpgradeRoute(tuple(hops), RouteEnd.FAILS, pick, head)
        hops.append(Hop(pick))
        operator = operator._replace(installed=pick.bundle)
    last = operator.installed or head
    if to and last.name != head.name:
        return UpgradeRoute(tuple(hops), RouteEnd.PINNED, f"It is pinned at {last.title}.", head)
    listed = any(last.name in offer.channel_of for offer in offers)
    return UpgradeRoute(tuple(hops), *without_successor(last, head, in_channel=listed), head)


def pick_version(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf, to: str
) -> Pick | str:
    """Return what OLM picks where it needs no edge, or why it picks nothing.

    `to` is a version, a range or a bundle's name. Without it, any version will do.
    """
    offers = offers_for(operator, catalogs, content_of)
    if isinstance(offers, UpgradeRoute):
        return offers.reason
    bundles = [bundle for offer in offers for bundle in offer.bundles]
    wanted = next((bundle.version for bundle in bundles if is_named(bundle, to)), to)
    if wanted and not any(allows(wanted, bundle.version) for bundle in bundles):
        return _no_path(operator, offers, to)
    return preferred_pick(operator._replace(version_range=wanted, self_certified=True), offers, head_of(offers))


def predecessor(operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf) -> Bundle | None:
    """Return the highest earlier version that has an edge to the installed one."""
    offers, installed = offers_for(operator, catalogs, content_of), operator.installed
    if isinstance(offers, UpgradeRoute) or installed is None:
        return None
    earlier = (
        bundle
        for offer in offers
        for bundle in offer.bundles
        if bundle_order(bundle) < bundle_order(installed)
        and any(found.name == installed.name for found in successors_of(operator, [offer], bundle))
    )
    return max(earlier, key=bundle_order, default=None)


def _highest_successors(operator: ManagedOperator, offers: Sequence[CatalogOffer]) -> Iterator[Bundle]:
    last = operator.installed
    while successors := successors_of(operator, offers, last):
        yield (last := successors[0])


def _no_path(operator: ManagedOperator, offers: Sequence[CatalogOffer], to: str) -> str:
    bundles = sorted({bundle.name: bundle for offer in offers for bundle in offer.bundles}.values(), key=bundle_order)
    if operator.installed and any(is_named(bundle, to) or allows(to, bundle.version) for bundle in bundles):
        return f"The catalog has no upgrade path from {operator.installed.title} to {to}."
    where = f" in channel {listing(operator.channels)}" if operator.channels else ""
    versions = listing((bundle.title for bundle in reversed(bundles)), most=10)
    return f"The catalog has no version {to} of {operator.package}{where}. It has {versions}."
