"""What OLM v1 would install for a ClusterExtension. It resolves each one alone, and installs no dependency."""

from collections.abc import Sequence

from console.model.errors import CannotProceed
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import ContentOf, VisibleCatalog
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd, UpgradeRoute, without_successor
from console.olm.v1.offers import CatalogOffer, bundle_order, head_of, offers_for, shortest_path, successors_of
from console.olm.v1.version_ranges import allows


def extension_route(
    operator: ManagedOperator, catalogs: Sequence[VisibleCatalog], content_of: ContentOf
) -> UpgradeRoute:
    """`catalogs` are those that its selector matches."""
    offers = offers_for(operator, catalogs, content_of)
    if isinstance(offers, UpgradeRoute):
        return offers
    head = head_of(offers)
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
    offers = offers_for(operator, catalogs, content_of)
    if isinstance(offers, UpgradeRoute):
        if offers.end is RouteEnd.UNKNOWN:
            raise CannotProceed(offers.reason)
        return []
    later = {bundle.version: bundle for bundle in successors_of(operator, offers, operator.installed)}.values()
    picks = (_resolve(operator._replace(version_range=bundle.version), offers, bundle) for bundle in later)
    return [pick for pick in picks if isinstance(pick, Pick)]


def _resolve(operator: ManagedOperator, offers: Sequence[CatalogOffer], head: Bundle) -> Pick | str:
    """Or why OLM reports an error."""
    pick = preferred_pick(operator, offers, head)
    if isinstance(pick, Pick) and (bundle := pick.bundle).requires:
        return f"{bundle.name} requires {bundle.requires[0]}, and OLM v1 does not support bundles with dependencies."
    return pick


def preferred_pick(operator: ManagedOperator, offers: Sequence[CatalogOffer], head: Bundle) -> Pick | str:
    found = [(offer, bundle) for offer in offers if (bundle := offer.best(operator))]
    if not found:
        return _nothing_matches(operator, offers, head)
    ranks = [(offer.is_current(bundle), offer.catalog.priority) for offer, bundle in found]
    best = [choice for choice, rank in zip(found, ranks, strict=True) if rank == max(ranks)]
    if len(best) > 1:
        names = listing(offer.catalog.key.name for offer, _ in best)
        return f"The catalogs {names} all offer {operator.package}, and have the same priority."
    offer, bundle = best[0]
    return Pick(bundle, offer.catalog.key, offer.channel_of[bundle.name], operator.key, operator.installed)


def _nothing_matches(operator: ManagedOperator, offers: Sequence[CatalogOffer], head: Bundle) -> str:
    wanted, installed = operator.version_range, operator.installed
    if wanted and not any(allows(wanted, bundle.version) for offer in offers for bundle in offer.bundles):
        return f"No version in the catalog is within its version range, {wanted}."
    if wanted and installed:
        reason = (
            f"No version within {wanted} is a direct successor of {installed.title}, and OLM v1 upgrades only to a "
            "direct successor."
        )
        path = shortest_path(operator, offers, wanted)
        return f"{reason} The route is {' → '.join(bundle.title for bundle in (installed, *path))}." if path else reason
    return without_successor(installed or head, head, in_channel=False)[1]


def _why_no_further(
    operator: ManagedOperator, offers: Sequence[CatalogOffer], last: Bundle, head: Bundle
) -> tuple[RouteEnd, str]:
    later = (
        bundle for offer in offers for bundle in offer.reachable(operator) if bundle_order(bundle) > bundle_order(last)
    )
    if successor := max(later, key=bundle_order, default=None):
        if operator.version_range and not allows(operator.version_range, successor.version):
            return (
                RouteEnd.PINNED,
                f"Its version range, {operator.version_range}, prevents the upgrade to {successor.title}.",
            )
        deprecated = any(not offer.is_current(successor) for offer in offers)
        cause = "is deprecated" if deprecated else "is in a catalog with a lower priority"
        return RouteEnd.PINNED, f"{successor.title} {cause}, so OLM stays at {last.title}."
    return without_successor(last, head, in_channel=True)
