"""One release's catalogs, as the Subscriptions of one namespace see them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from console.analysis.openshift import Minor
from console.cluster_upgrade.offers import (
    ReleaseOffers,
    StageFailure,
    StageProgress,
    installed_of,
)
from console.cluster_upgrade.plan import ObstacleKind
from console.desired.ordering import providers_first
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage, ContentOf
from console.olm.followed_channels import channel_listing, followed_channels
from console.olm.operator import ManagedOperator, Pick, RouteEnd, without_successor
from console.olm.requirements import Requirement
from console.olm.v0.candidates import BundleOption, NotKnown, NotOffered
from console.olm.v0.exact_routes import route_to
from console.olm.v0.resolver import NamespaceState, Resolved, Resolver, Unknown
from console.olm.versions import is_newer


class SubscriptionOffers(ReleaseOffers):
    def __init__(
        self, release: Minor, next_release: Minor | None, state: NamespaceState, content_of: ContentOf, automatic: bool
    ) -> None:
        super().__init__(release, next_release)
        self._resolver, self._content_of = Resolver(state, content_of), content_of
        self._installed, self._automatic = state.installed, automatic

    def locate(self, operator: ManagedOperator) -> tuple[Key, CatalogPackage] | None:
        with suppress(NotOffered):
            return operator.catalog and (operator.catalog, self._resolver.candidates.package_of(operator))
        return None

    def successors(self, operator: ManagedOperator) -> list[Pick]:
        try:
            options = self._resolver.candidates.for_subscription(operator)
        except NotOffered:
            return []
        installed = operator.installed
        return [
            Pick(bundle, catalog, channel, operator.key, installed)
            for bundle, catalog, channel in options
            if catalog and not bundle.withdrawn and not (installed and bundle.name == installed.name)
        ]

    def upgrades(self, operator: ManagedOperator) -> Iterator[tuple[ManagedOperator, bool]]:
        resolvable = (pick for pick in self.successors(operator) if not self.unmet(pick.bundle, operator))
        for place, pick in enumerate(resolvable):
            yield operator._replace(installed=pick.bundle), place > 0
            if self._automatic:
                break

    def next_by_itself(self, operator: ManagedOperator) -> Pick | None:
        picks = self.successors(operator) if self._automatic else ()
        return next((pick for pick in picks if not self.unmet(pick.bundle, operator)), None)

    def stranded(self, operator: ManagedOperator) -> str:
        package, installed = self._resolver.candidates.package_of(operator), installed_of(operator)
        heads = [package.chain(channel).entries[0].name for channel in followed_channels(operator, package)]
        if installed.name in heads or self.successors(operator):
            return ""
        listed = bool(channel_listing(operator, package))
        return without_successor(installed, package.bundles[heads[0]], in_channel=listed)[1]

    def unmet(self, bundle: Bundle, operator: ManagedOperator) -> list[str]:
        sentences = []
        for requirement in bundle.requires:
            with suppress(NotKnown):  # The resolver reports that, if the plan comes to use this bundle.
                if not (any(map(requirement.met_by, self._installed)) or self.provider(requirement, bundle, operator)):
                    sentences.append(
                        f"{bundle.name} requires {requirement}, which no catalog for OpenShift {self.release} offers."
                    )
        return sentences

    def provider(self, requirement: Requirement, of: Bundle, operator: ManagedOperator) -> Bundle | None:
        """Return the bundle in the catalogs that OLM prefers for a requirement."""
        options = self._resolver.candidates.for_requirement(requirement, BundleOption(of, operator.catalog), ())
        return next((option.bundle for option in options), None)

    def run_by_itself(self, state: NamespaceState) -> StageProgress:
        picks, seen = list[Pick](), set[str]()
        while self._automatic and (offered := self._offered(state)).operators:
            answer = self._resolver.resolve(offered)
            if not isinstance(answer, Resolved):
                kind, reason = ObstacleKind.UNKNOWN, answer.reason
                if not isinstance(answer, Unknown):
                    kind, reason = ObstacleKind.UNRESOLVABLE, f"OLM cannot resolve its namespace. {reason}"
                failures = tuple(StageFailure(operator.key, kind, reason) for operator in offered.operators)
                return StageProgress(state, tuple(picks), failures)
            if failures := self._too_new_among(answer.picks, "OLM would start an upgrade that cannot finish. "):
                return StageProgress(state, tuple(picks), failures)
            if seen.issuperset(names := [pick.bundle.name for pick in answer.picks]):
                break
            seen.update(names)
            picks += answer.picks
            state = state.after(answer.picks)
        return StageProgress(state, tuple(picks))

    def carry_out(self, state: NamespaceState, wanted: Mapping[Key, ManagedOperator]) -> StageProgress:
        state = state.replacing(*(state.operator(key)._replace(channels=to.channels) for key, to in wanted.items()))
        if self._automatic:
            return self.run_by_itself(state)

        def may_move(key: Key, bundle: Bundle) -> bool:
            return key in wanted and not is_newer(bundle.version, installed_of(wanted[key]).version)

        picks, failures = list[Pick](), list[StageFailure]()
        for key in providers_first({key: [installed_of(operator)] for key, operator in wanted.items()}):
            target = installed_of(wanted[key])
            route = route_to(self._offered(state), self._content_of, key, target.name, may_move)
            if route.end is not RouteEnd.PINNED:
                kind = ObstacleKind.UNKNOWN if route.end is RouteEnd.UNKNOWN else ObstacleKind.FAILS
                failures.append(StageFailure(key, kind, f"It must go to {target.title}. {route.reason}"))
            for hop in route.hops:
                if too_new := self._too_new_among(hop.picks, f"It must go to {target.title}. "):
                    failures += too_new
                    break
                picks += hop.picks
                state = state.after(hop.picks)
        return StageProgress(state, tuple(picks), tuple(failures))

    def _too_new_among(self, picks: tuple[Pick, ...], context: str) -> tuple[StageFailure, ...]:
        """The resolver does not look at minKubeVersion, so such a CSV would stay Pending."""
        reasons = ((pick.operator, self.too_new(pick.bundle)) for pick in picks)
        return tuple(StageFailure(key, ObstacleKind.FAILS, context + reason) for key, reason in reasons if reason)

    def _offered(self, state: NamespaceState) -> NamespaceState:
        """An operator that is gone stops its namespace. It has its own obstacle, and its neighbours are planned."""
        gone = [operator for operator in state.operators if not self._resolver.can_satisfy(operator)]
        return state._replace(
            operators=tuple(operator for operator in state.operators if operator not in gone),
            unreferenced=(*state.unreferenced, *map(installed_of, gone)),
        )
