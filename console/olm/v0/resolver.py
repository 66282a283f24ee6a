"""What OLM's resolver would install next in a namespace. It resolves all the Subscriptions there as one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from console.model import kinds
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import ContentOf, VisibleCatalog
from console.olm.channels import BrokenChannel
from console.olm.operator import ManagedOperator, Pick
from console.olm.v0.candidates import BundleOption, Candidates, NotKnown, NotOffered
from console.olm.v0.search import Anchor, InvalidBundle, Search


class NamespaceState(NamedTuple):
    name: str
    operators: tuple[ManagedOperator, ...]
    unreferenced: tuple[Bundle, ...]  # The CSVs that no Subscription names. OLM must keep them.
    catalogs: tuple[VisibleCatalog, ...]
    unread: str = ""  # Why the above may not be all.

    @property
    def installed(self) -> list[Bundle]:
        return [*filter(None, (operator.installed for operator in self.operators)), *self.unreferenced]

    def operator(self, key: Key) -> ManagedOperator:
        return next(operator for operator in self.operators if operator.key == key)

    def replacing(self, *changed: ManagedOperator) -> "NamespaceState":
        by_key = {operator.key: operator for operator in (*self.operators, *changed)}
        return self._replace(operators=tuple(by_key.values()))

    def after(self, picks: Sequence[Pick]) -> "NamespaceState":
        return self.replacing(*map(self._installing, picks))

    def _installing(self, pick: Pick) -> ManagedOperator:
        if not pick.is_dependency:
            return self.operator(pick.operator)._replace(installed=pick.bundle)
        name = f"{pick.bundle.package}-{pick.channel}-{pick.catalog.name}-{pick.catalog.namespace}"
        key = Key(kinds.SUBSCRIPTION, self.name, name)
        return ManagedOperator(key, pick.bundle.package, (pick.channel,), pick.bundle, pick.catalog)


class Resolved(NamedTuple):
    picks: tuple[Pick, ...]


class Unresolvable(NamedTuple):
    """OLM sets ResolutionFailed on every Subscription in the namespace."""

    reason: str
    missing: NotOffered | None = None


class Unknown(NamedTuple):
    reason: str


ResolverAnswer = Resolved | Unresolvable | Unknown


class Resolver:
    """For one namespace, as it is and as it will be."""

    def __init__(self, state: NamespaceState, content_of: ContentOf) -> None:
        self.candidates = Candidates(state.name, state.catalogs, content_of)

    def resolve(self, state: NamespaceState, wanted: Mapping[Key, str] | None = None) -> ResolverAnswer:
        """`wanted` narrows the options of some Subscriptions to one CSV each."""
        return self.resolve_within(state, lambda key, bundle: (wanted or {}).get(key, "") in ("", bundle.name))

    def resolve_within(self, state: NamespaceState, allows: Callable[[Key, Bundle], bool]) -> ResolverAnswer:
        """Resolves with only those options of each Subscription that `allows` accepts."""
        if state.unread:
            return Unknown(state.unread)
        try:
            return self._in_any_order(state, list(self._anchors(state, allows)))
        except NotOffered as missing:
            return Unresolvable(f"Subscription {missing.operator.key.name}: {missing}", missing)
        except (BrokenChannel, InvalidBundle) as error:
            return Unresolvable(f"{error}, so OLM cannot resolve it.")
        except NotKnown as error:
            return Unknown(str(error))

    def can_satisfy(self, operator: ManagedOperator) -> bool:
        """Whether its catalog is known to have what it names."""
        try:
            return bool(self.candidates.for_subscription(operator))
        except (NotOffered, BrokenChannel, NotKnown):
            return False

    def _anchors(self, state: NamespaceState, allows: Callable[[Key, Bundle], bool]) -> Iterator[Anchor]:
        for operator in state.operators:
            offered = self.candidates.for_subscription(operator)
            options = [option for option in offered if allows(operator.key, option.bundle)]
            if not options:
                raise NotKnown(f"The catalog has no upgrade path from {operator.key.name} to the planned version.")
            yield Anchor(operator.key, options)
        for bundle in state.unreferenced:
            yield Anchor(Key(kinds.CSV, state.name, bundle.name), [BundleOption(bundle)])

    def _in_any_order(self, state: NamespaceState, anchors: list[Anchor]) -> ResolverAnswer:
        """OLM takes the Subscriptions in a random order, so there is an answer only if that makes no difference."""
        search = Search(self.candidates, state.installed, anchors)
        if failure := search.run():
            return Unresolvable(failure.reason)
        picks = _picks(state, search)
        for order in _other_orders(anchors) if search.order_may_matter else ():
            other = Search(self.candidates, state.installed, order)
            other.run()
            if differing := sorted(_names(picks) ^ _names(_picks(state, other))):
                return Unknown(
                    f"Whether OLM chooses {differing[0]} depends on the order in which it processes the Subscriptions."
                )
        return Resolved(picks)


def _other_orders(anchors: list[Anchor]) -> Iterator[list[Anchor]]:
    """Each anchor comes first once, and each pair comes in both orders."""
    for place in range(len(anchors)):
        rotated = [*anchors[place:], *anchors[:place]]
        yield from (rotated, rotated[::-1])


def _names(picks: Sequence[Pick]) -> set[str]:
    return {pick.bundle.name for pick in picks}


def _picks(state: NamespaceState, search: Search) -> tuple[Pick, ...]:
    picks = []
    for (bundle, catalog, channel), key in search.chosen.values():
        subscribers = [operator for operator in state.operators if operator.package == bundle.package]
        if catalog is None:
            continue
        if not subscribers:
            picks.append(Pick(bundle, catalog, channel, key, is_dependency=True))
        for operator in subscribers:
            # A skipRange may hold its own entry's version, and then nothing happens.
            if not (operator.installed and operator.installed.name == bundle.name):
                picks.append(Pick(bundle, catalog, channel, operator.key, operator.installed))
    # OLM makes a plan only for a Subscription that changes, so a missing dependency waits for the next upgrade.
    return () if all(pick.is_dependency for pick in picks) else tuple(picks)
