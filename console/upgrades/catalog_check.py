"""What would become of each operator if its catalog held the content that --catalog gave."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from console.analysis.openshift import Minor, blocks_upgrade, cluster_version, describe_limit, first_blocked, next_minor
from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.model import kinds
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogContent, CatalogPackage, VisibleCatalog
from console.olm.operator import ManagedOperator, RouteEnd, UpgradeRoute
from console.olm.v0.resolver import NamespaceState, Resolver
from console.olm.v0.routes import namespace_routes
from console.olm.v1.resolver import extension_route
from console.session.catalogs import GivenCatalog, stand_in
from console.state.view import View


class CatalogResult(StrEnum):
    AT_HEAD = "at-head"
    UPGRADES = "upgrades"
    INSTALLS = "installs"
    PINNED = "pinned"
    STRANDED = "stranded"
    UNKNOWN = "unknown"
    NOT_CHECKED = "not-checked"


class ClusterUpgrade(NamedTuple):
    blocks: bool | None = None  # Of the installed version.
    channel: str = ""  # To change to, if its own does not help.
    hops: tuple[str, ...] = ()  # Up to the first version that does not block.
    advice: str = ""


class CatalogCheck(NamedTuple):
    result: CatalogResult
    reason: str = ""
    has_package: bool | None = None
    has_channel: bool | None = None
    has_version: bool | None = None
    head: str = ""
    hops: tuple[str, ...] = ()  # The names of CSVs.
    versions: tuple[str, ...] = ()  # Of the hops.
    deprecations: tuple[str, ...] = ()
    cluster_upgrade: ClusterUpgrade = ClusterUpgrade()


def check_operator(view: View, key: Key, given: Sequence[GivenCatalog]) -> CatalogCheck:
    record, limits = view.find(key), None
    route_for: Callable[[ManagedOperator], UpgradeRoute]
    if isinstance(record, Subscription) and not record.deleting:
        if (content := stand_in(given, record.catalog)) is None:
            return CatalogCheck(CatalogResult.NOT_CHECKED, f"No --catalog was given for {record.catalog.path}.")
        state = _limited_to_given(namespace_state(view, key.namespace), given, key)
        operator, route_for = state.operator(key), partial(_subscription_route, state, given)
        if operator.installed and (csv := view.get(Csv, Key(kinds.CSV, key.namespace, operator.installed.name))):
            limits = csv.max_openshift_versions
    elif isinstance(record, ClusterExtension):
        sources = [catalog.key for catalog in selected_catalogs(view, record)] or [Key(kinds.CLUSTER_CATALOG, "", "")]
        offers = [(source, found) for source in sources if (found := stand_in(given, source))]
        if not offers:
            return CatalogCheck(CatalogResult.NOT_CHECKED, "No --catalog was given for its catalog.")
        source, content = next((offer for offer in offers if record.package in offer[1].packages), offers[0])
        operator = ManagedOperator.of_extension(record)
        route_for = partial(extension_route, catalogs=[VisibleCatalog(source)], content_of=partial(_content, given))
    else:
        return CatalogCheck(CatalogResult.NOT_CHECKED, "It has no Subscription.")
    return _check(
        operator, content.packages.get(operator.package), route_for, limits, next_minor(cluster_version(view))
    )


def _content(given: Sequence[GivenCatalog], catalog: VisibleCatalog) -> CatalogContent:
    if (content := stand_in(given, catalog.key)) is None:
        raise CannotProceed(f"A dependency may come from {catalog.key.path}, and no --catalog was given for it.")
    return content


def _limited_to_given(state: NamespaceState, given: Sequence[GivenCatalog], key: Key) -> NamespaceState:
    """Return the state with each other operator that the given catalogs lack held at its installed version."""
    visible = {catalog.key: catalog for catalog in state.catalogs}
    named = (operator.catalog for operator in state.operators if operator.catalog)
    catalogs = ({source: VisibleCatalog(source) for source in named} | visible).values()
    state = state._replace(catalogs=tuple(catalogs), unread="")
    state = state.replacing(*(_with_version(operator, given) for operator in state.operators))
    resolver = Resolver(state, partial(_content, given))
    left_out = [other for other in state.operators if other.key != key and not resolver.can_satisfy(other)]
    return state._replace(
        operators=tuple(operator for operator in state.operators if operator not in left_out),
        unreferenced=(*state.unreferenced, *filter(None, (other.installed for other in left_out))),
    )


def _with_version(operator: ManagedOperator, given: Sequence[GivenCatalog]) -> ManagedOperator:
    content = operator.catalog and stand_in(given, operator.catalog)
    package = content.packages.get(operator.package) if content else None
    return operator.with_version_from(package.bundles) if package else operator


def _subscription_route(
    state: NamespaceState, given: Sequence[GivenCatalog], operator: ManagedOperator
) -> UpgradeRoute:
    return namespace_routes(state.replacing(operator), partial(_content, given))[operator.key]


def _check(
    operator: ManagedOperator,
    package: CatalogPackage | None,
    route_for: Callable[[ManagedOperator], UpgradeRoute],
    limits: tuple[str, ...] | None,
    target: Minor | None,
) -> CatalogCheck:
    """Check one operator. `limits` are its CSV's, if that was read, and `target` is the next OpenShift version."""
    has_package, package = package is not None, package or CatalogPackage(operator.package)
    route, installed = route_for(operator), operator.installed
    result, reason = _result(operator, route)
    other_channels = (name for name in package.channel_names() if name not in operator.channels)
    others = {name: route_for(operator._replace(channels=(name,))) for name in other_channels}
    if result is CatalogResult.STRANDED and has_package:
        usable = [name for name, other in others.items() if other.end is RouteEnd.HEAD]
        reason += (
            f" It would reach the latest version in channel {listing(usable)}."
            if usable
            else " No other channel has an upgrade from this version."
        )
    if installed and limits is None and installed.name in package.bundles:
        limits = package.bundles[installed.name].max_openshift_versions
    deprecations = (
        package.deprecation("olm.package"),
        *(package.deprecation("olm.channel", name) for name in operator.channels),
        package.deprecation("olm.bundle", installed.name) if installed else "",
    )
    hops = [hop.bundle for hop in route.hops] if installed else []
    return CatalogCheck(
        result,
        reason,
        has_package,
        any(name in operator.channels or not operator.channels for name in package.channels),
        installed.name in package.bundles if installed else None,
        route.head.version if route.head else "",
        tuple(bundle.name for bundle in hops),
        tuple(bundle.version for bundle in hops),
        tuple(filter(None, deprecations)),
        _cluster_upgrade(limits, {"": route, **others}, target) if target and limits is not None else ClusterUpgrade(),
    )


def _result(operator: ManagedOperator, route: UpgradeRoute) -> tuple[CatalogResult, str]:
    if operator.installed is None and route.hops:
        return CatalogResult.INSTALLS, f"It is not installed. OLM would install {route.hops[0].bundle.name}."
    if route.end in (RouteEnd.HEAD, RouteEnd.PINNED):
        at_end = CatalogResult.AT_HEAD if route.end is RouteEnd.HEAD else CatalogResult.PINNED
        return CatalogResult.UPGRADES if route.hops else at_end, route.reason
    return CatalogResult.UNKNOWN if route.end is RouteEnd.UNKNOWN else CatalogResult.STRANDED, route.reason


def _cluster_upgrade(limits: tuple[str, ...], routes: dict[str, UpgradeRoute], target: Minor) -> ClusterUpgrade:
    """Say how to stop blocking `target`. `routes` are by channel; the first, with no name, is the current one."""

    def blocks(bundle: Bundle) -> bool:
        return blocks_upgrade(bundle.max_openshift_versions, target)

    if not blocks_upgrade(limits, target):
        blocking = [hop.bundle.version for hop in routes[""].hops[-1:] if blocks(hop.bundle)]
        notes = [f"{version} would block the upgrade to OpenShift {target}." for version in blocking]
        if first := first_blocked(limits):
            notes.append(
                f"It {describe_limit(limits)}, so it blocks the later upgrade to {first}. "
                f"To plan for that, run `olmconsole plan --openshift {first}`."
            )
        return ClusterUpgrade(False, advice=" ".join(notes))
    for channel, route in routes.items():
        for length, hop in enumerate(route.hops, 1):
            if not blocks(hop.bundle):
                change = f"change to channel {channel} and " if channel else ""
                goal = f"upgrade to {hop.bundle.version} ({count(length, 'hop')})"
                advice = f"To stop blocking OpenShift {target}, {change}{goal}."
                return ClusterUpgrade(True, channel, tuple(step.bundle.name for step in route.hops[:length]), advice)
    return ClusterUpgrade(
        True, advice=f"It blocks OpenShift {target}, and so does every version that it can reach in this catalog."
    )
