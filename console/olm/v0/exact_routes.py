"""The route to one exact version. Where OLM prefers a later successor, a hop is pinned to the one that is wanted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import ContentOf
from console.olm.channels import BrokenChannel
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd, UpgradeRoute
from console.olm.v0.candidates import NotKnown, NotOffered
from console.olm.v0.resolver import NamespaceState, Resolved, Resolver, ResolverAnswer, Unknown, Unresolvable

# Whether a neighbour, named by its Subscription, may be upgraded to a bundle when a hop needs that.
MayMove = Callable[[Key, Bundle], bool]


def route_to(state: NamespaceState, content_of: ContentOf, key: Key, csv: str, may_move: MayMove) -> UpgradeRoute:
    """Returns the hops to `csv`, using only edges that the catalog declares. It ends as PINNED if it gets there."""
    resolver, hops, visited = Resolver(state, content_of), list[Hop](), set[str]()
    while not ((installed := state.operator(key).installed) and installed.name == csv):
        visited.add(installed.name if installed else "")
        try:
            names = [name for name in _next_versions(resolver, state.operator(key), csv) if name not in visited]
        except (NotOffered, BrokenChannel) as error:
            return UpgradeRoute(tuple(hops), RouteEnd.FAILS, f"{str(error).rstrip('.')}.")
        except NotKnown as error:
            return UpgradeRoute(tuple(hops), RouteEnd.UNKNOWN, str(error))
        if not names:
            start = installed.title if installed else "a first install"
            return UpgradeRoute(
                tuple(hops), RouteEnd.STRANDED, f"The catalog has no upgrade path from {start} to {csv}."
            )
        attempts = (_hop_to(resolver, state, key, name, may_move) for name in names)
        first = next(attempts)
        hop = first if isinstance(first, Hop) else next((found for found in attempts if isinstance(found, Hop)), first)
        if not isinstance(hop, Hop):
            return UpgradeRoute(
                tuple(hops), RouteEnd.UNKNOWN if isinstance(hop, Unknown) else RouteEnd.HELD, hop.reason
            )
        hops.append(hop)
        state = state.after(hop.picks)
    return UpgradeRoute(tuple(hops), RouteEnd.PINNED)


def _next_versions(resolver: Resolver, operator: ManagedOperator, csv: str) -> Iterator[str]:
    """Yields the successors from which edges lead to `csv`, in the order in which OLM prefers them."""
    package, channels = resolver.candidates.package_of(operator), resolver.candidates.channels_of(operator)
    if operator.installed is None:
        yield csv
        return

    def successors(bundle: Bundle) -> list[str]:
        chains = map(package.chain, channels)
        return [entry.name for chain in chains for entry in chain.successors(bundle.name, bundle.version)]

    # An entry's successors come before it in its chain, so one pass from the head finds all that lead to `csv`.
    leading = {csv}
    for entry in (entry for channel in channels for entry in package.chain(channel).entries):
        if not leading.isdisjoint(successors(package.bundles[entry.name])):
            leading.add(entry.name)
    offered = (option.bundle.name for option in resolver.candidates.for_subscription(operator) if option.catalog)
    yield from sorted((name for name in offered if name in leading), key=lambda name: name != csv)


def _hop_to(
    resolver: Resolver, state: NamespaceState, key: Key, csv: str, may_move: MayMove
) -> Hop | Unresolvable | Unknown:
    """Returns the hop that changes the fewest neighbours, or the reason why there is none."""
    if hop := _part_of(resolver.resolve(state), state, key, csv, may_move):
        return hop
    for neighbours_may_move in (_never, may_move):
        answer = resolver.resolve_within(state, partial(_is_allowed, state, key, csv, neighbours_may_move))
        if part := _part_of(answer, state, key, csv, may_move):
            # With these pins OLM is still free to upgrade the other neighbours, which can change the dependencies.
            pinned = resolver.resolve(state, part.subscribed_csvs)
            return (_part_of(pinned, state, key, csv, may_move) or part)._replace(pinned=True)
    if isinstance(answer, Resolved):
        return Unresolvable(f"OLM would not create an InstallPlan for {csv}.")
    unrestricted = resolver.resolve(state, {key: csv})
    if needing := _part_of(unrestricted, state, key, csv, lambda *_: True):
        others = ", ".join(pick.bundle.name for pick in needing.companions if not pick.is_dependency)
        return Unresolvable(f"{csv} can be installed only together with {others}, which you have not asked for.")
    return answer if isinstance(unrestricted, Resolved) else unrestricted


def _never(_: Key, __: Bundle) -> bool:
    return False


def _is_allowed(state: NamespaceState, key: Key, csv: str, may_move: MayMove, owner: Key, bundle: Bundle) -> bool:
    if owner == key:
        return bundle.name == csv
    installed = state.operator(owner).installed
    return installed is None or bundle.name == installed.name or may_move(owner, bundle)


def _part_of(answer: ResolverAnswer, state: NamespaceState, key: Key, csv: str, may_move: MayMove) -> Hop | None:
    """Returns the smallest part of OLM's plan that installs `csv` and leaves every requirement met."""
    picks = answer.picks if isinstance(answer, Resolved) else ()
    kept = [pick for pick in picks if pick.operator == key and pick.bundle.name == csv and not pick.is_dependency]
    while kept and (needed := _also_needed(state, kept, [pick for pick in picks if pick not in kept])):
        if not (needed.is_dependency or may_move(needed.operator, needed.bundle)):
            return None
        kept.append(needed)
    return Hop(kept[0], tuple(kept[1:])) if kept else None


def _also_needed(state: NamespaceState, kept: Sequence[Pick], others: Sequence[Pick]) -> Pick | None:
    before, after = state.installed, state.after(kept).installed
    new_apis = {api for pick in kept for api in pick.bundle.provides}
    for bundle in after:
        upgrade = next((pick for pick in others if pick.replaces and pick.replaces.name == bundle.name), None)
        if upgrade and not new_apis.isdisjoint(bundle.provides):  # An API moves from one operator to the other.
            return upgrade
        for requirement in bundle.requires:
            was_unmet = bundle in before and not any(map(requirement.met_by, before))
            if not was_unmet and not any(map(requirement.met_by, after)):
                provider = next((pick for pick in others if requirement.met_by(pick.bundle)), None)
                if needed := provider or upgrade:
                    return needed
    return None
