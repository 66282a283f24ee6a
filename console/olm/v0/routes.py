"""The resolver, run again on the result of each of its plans."""

from collections.abc import Sequence

from console.model.kinds import Key
from console.olm.bundle import Bundle, depends_on
from console.olm.catalog import ContentOf
from console.olm.channels import BrokenChannel
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd, UpgradeRoute, without_successor
from console.olm.v0.candidates import NotKnown, NotOffered
from console.olm.v0.resolver import NamespaceState, Resolved, Resolver, ResolverAnswer, Unknown, Unresolvable


def namespace_routes(state: NamespaceState, content_of: ContentOf) -> dict[Key, UpgradeRoute]:
    """Return each Subscription's route, if every InstallPlan in the namespace is approved in full."""
    resolver = Resolver(state, content_of)
    hops: dict[Key, list[Hop]] = {operator.key: [] for operator in state.operators}
    seen, before = {_installed(state)}, tuple[Pick, ...]()
    while isinstance(resolution := resolver.resolve(state), Resolved) and resolution.picks:
        for pick in resolution.picks:
            if not pick.is_dependency and pick.operator in hops:
                waited = not any(earlier.operator == pick.operator for earlier in before)
                hops[pick.operator].append(Hop(pick, _companions(pick, resolution.picks), before if waited else ()))
        state, before = state.after(resolution.picks), resolution.picks
        if _installed(state) in seen:
            resolution = _endless(resolution.picks[0])
            break
        seen.add(_installed(state))
    return {key: _route(resolver, state, key, own, resolution) for key, own in hops.items()}


def route_alone(state: NamespaceState, content_of: ContentOf, key: Key, planned: str = "") -> UpgradeRoute:
    """Return one Subscription's route while the others are held back. `planned` is the CSV of a pending InstallPlan."""
    resolver, hops, seen = Resolver(state, content_of), list[Hop](), {_installed(state)}
    resolution = resolver.resolve(state, {key: planned} if planned else None)
    while isinstance(resolution, Resolved) and (pick := _own_pick(resolution, key)):
        hops.append(hop := Hop(pick, _companions(pick, resolution.picks)))
        state = state.after((pick, *hop.companions))
        resolution = _endless(pick) if _installed(state) in seen else resolver.resolve(state)
        seen.add(_installed(state))
    return _route(resolver, state, key, hops, resolution)


def _installed(state: NamespaceState) -> tuple[str, ...]:
    return tuple(operator.installed.name if operator.installed else "" for operator in state.operators)


def _endless(pick: Pick) -> Unresolvable:
    return Unresolvable(f"The catalog's upgrade path leads back to {pick.bundle.name}, so OLM would upgrade in a loop.")


def _own_pick(resolution: Resolved, key: Key) -> Pick | None:
    return next((pick for pick in resolution.picks if pick.operator == key and not pick.is_dependency), None)


def _companions(own: Pick, picks: Sequence[Pick]) -> tuple[Pick, ...]:
    linked = [own]
    for member in linked:
        linked += [pick for pick in picks if pick not in linked and _are_linked(member, pick)]
    return tuple(linked[1:])


def _are_linked(one: Pick, other: Pick) -> bool:
    """A new dependency goes with what needs it, but does not draw in a neighbour that only needs it too."""
    ours, theirs = (list(filter(None, (pick.bundle, pick.replaces))) for pick in (one, other))
    needs = any(depends_on(our, their) for our in ours for their in theirs)
    needed = any(depends_on(their, our) for our in ours for their in theirs)
    return needs or (needed and not one.is_dependency and not other.is_dependency)


def _route(resolver: Resolver, state: NamespaceState, key: Key, hops: list[Hop], last: ResolverAnswer) -> UpgradeRoute:
    operator, head = state.operator(key), None
    try:
        head = _head(resolver, operator)
        if isinstance(last, Resolved) and operator.installed:
            return UpgradeRoute(
                tuple(hops), *_why_no_further(resolver, state, operator, operator.installed, head), head
            )
    except (NotOffered, BrokenChannel, NotKnown):
        pass  # The resolution has met the same.
    if isinstance(last, Unresolvable):
        own = last.missing and last.missing.operator.key == key
        return UpgradeRoute(tuple(hops), RouteEnd.FAILS, str(last.missing) if own else last.reason, head)
    return UpgradeRoute(tuple(hops), RouteEnd.UNKNOWN, last.reason if isinstance(last, Unknown) else "", head)


def _head(resolver: Resolver, operator: ManagedOperator) -> Bundle:
    package = resolver.candidates.package_of(operator)
    return package.bundles[package.chain(resolver.candidates.channels_of(operator)[0]).entries[0].name]


def _why_no_further(
    resolver: Resolver, state: NamespaceState, operator: ManagedOperator, last: Bundle, head: Bundle
) -> tuple[RouteEnd, str]:
    offered = (option.bundle for option in resolver.candidates.for_subscription(operator))
    successor = next((bundle for bundle in offered if not bundle.withdrawn), last)
    if successor.name != last.name:
        forced = resolver.resolve(state, {operator.key: successor.name})
        cause = "" if isinstance(forced, Resolved) else f": {forced.reason}"
        return RouteEnd.HELD, f"OLM will not upgrade {last.title} to {successor.title}{cause or '.'}"
    package, channels = resolver.candidates.package_of(operator), resolver.candidates.channels_of(operator)
    listed = any(entry.name == last.name for channel in channels for entry in package.channels[channel])
    # With no channel named, the head of any is an end.
    heads = [package.chain(channel).entries[0].name for channel in channels]
    return without_successor(last, last if last.name in heads else head, in_channel=listed)
