"""One release's catalogs, as a ClusterExtension sees them. It upgrades by itself within its version range."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from console.analysis.openshift import Minor
from console.cluster_upgrade.offers import ReleaseOffers, StageFailure, StageProgress, installed_of
from console.cluster_upgrade.plan import ObstacleKind
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.olm.catalog import CatalogPackage, ContentOf, VisibleCatalog
from console.olm.operator import ManagedOperator, Pick, RouteEnd, UpgradeRoute
from console.olm.v0.candidates import NotKnown
from console.olm.v0.resolver import NamespaceState
from console.olm.v1.pins import pinned_route
from console.olm.v1.resolver import extension_route, extension_successors


class ExtensionOffers(ReleaseOffers):
    def __init__(
        self, release: Minor, next_release: Minor | None, selected: Sequence[VisibleCatalog], content_of: ContentOf
    ) -> None:
        super().__init__(release, next_release)
        self._selected, self._content_of = selected, content_of

    @cached_property
    def _catalogs(self) -> list[VisibleCatalog]:
        """By priority. One --catalog may stand for several, which must not count as a tie between them."""
        distinct: dict[int, VisibleCatalog] = {}
        try:
            for catalog in sorted(self._selected, key=lambda catalog: -catalog.priority):
                distinct.setdefault(id(self._content_of(catalog)), catalog)
        except CannotProceed as error:
            raise NotKnown(error.message) from None
        return list(distinct.values())

    def locate(self, operator: ManagedOperator) -> tuple[Key, CatalogPackage] | None:
        found = ((catalog.key, self._content_of(catalog).packages.get(operator.package)) for catalog in self._catalogs)
        return next(((key, package) for key, package in found if package), None)

    def successors(self, operator: ManagedOperator) -> list[Pick]:
        if operator.installed is None:
            return [hop.pick for hop in self._route(operator).hops[:1]]
        return extension_successors(operator, self._catalogs, self._content_of)

    def upgrades(self, operator: ManagedOperator) -> Iterator[tuple[ManagedOperator, bool]]:
        for pick in self.successors(operator):
            yield operator._replace(installed=pick.bundle, version_range=pick.bundle.version), False

    def next_by_itself(self, operator: ManagedOperator) -> Pick | None:
        return next((hop.pick for hop in self._route(operator).hops), None)

    def stranded(self, operator: ManagedOperator) -> str:
        route = self._route(operator)
        return "" if route.hops or route.end in (RouteEnd.HEAD, RouteEnd.PINNED) else route.reason

    def run_by_itself(self, state: NamespaceState) -> StageProgress:
        picks = tuple(hop.pick for operator in state.operators for hop in self._route(operator).hops)
        return StageProgress(state.after(picks[-1:]), picks)

    def carry_out(self, state: NamespaceState, wanted: Mapping[Key, ManagedOperator]) -> StageProgress:
        (target,) = wanted.values()
        operator = state.operators[0]._replace(channels=target.channels)
        if target.version_range == operator.version_range:
            return self.run_by_itself(state.replacing(operator))
        route = pinned_route(operator, self._catalogs, self._content_of, installed_of(target).name)
        if not route.place_of(installed_of(target).name):
            return StageProgress(state, failures=(StageFailure(operator.key, ObstacleKind.FAILS, route.reason),))
        return StageProgress(state.replacing(target), tuple(hop.pick for hop in route.hops))

    def _route(self, operator: ManagedOperator) -> UpgradeRoute:
        route = extension_route(operator, self._catalogs, self._content_of)
        if route.end is RouteEnd.UNKNOWN:
            raise NotKnown(route.reason)
        return route
