"""Whether OLM could plan a reinstall in a namespace, and would plan nothing else. It resolves all of it as one."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from console.analysis.catalogs import (
    connection_problem,
    consulted_namespaces,
    excluding_group,
    followed_channel,
    manifest_of,
)
from console.analysis.freezes import freezes
from console.analysis.namespaces import operator_namespace
from console.analysis.packages import is_of_package
from console.analysis.pending import unapproved_plan
from console.analysis.resolver_input import route_of
from console.model import codes, kinds
from console.model.catalogs import CatalogSource, Channel
from console.model.commands import Command, olmconsole
from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.olm.messages import parse_resolution_error
from console.olm.operator import RouteEnd
from console.state.view import View

FIX_FIRST = "Fix that first:"


class Obstacle(NamedTuple):
    cause: str
    instead: str
    commands: tuple[Command, ...] = ()


def resolution_obstacles(
    view: View, family: Collection[Subscription], *, holding_back: bool = False
) -> Iterator[Obstacle]:
    """For these Subscriptions, made again. `holding_back` if the neighbours' upgrades will be left out of the plan."""
    first, ours = next(iter(family)), {subscription.key for subscription in family}
    subscriptions = view.all(Subscription, first.namespace)
    yield from _catalogs(view, first, subscriptions)
    yield from _groups(view, first.namespace)
    for record, annotation, _ in freezes(view, operator_namespace(view, first.namespace)):
        if record.key not in ours:  # A Subscription is made again without olm.generated-by.
            cause = f"OLM installs nothing in {first.namespace}, because of {annotation} on {record.key}."
            yield Obstacle(cause, FIX_FIRST, (olmconsole("fix", codes.NAMESPACE_FROZEN, "-n", first.namespace),))
    for neighbour in subscriptions:
        if neighbour.key not in ours and not neighbour.deleting:
            yield from _neighbour(view, neighbour, holding_back)
    yield from _reported(view, subscriptions, family)


def _catalogs(view: View, first: Subscription, subscriptions: list[Subscription]) -> Iterator[Obstacle]:
    fix = (olmconsole("fix", codes.CATALOG_UNREACHABLE),)
    for namespace in sorted(consulted_namespaces(view, first)):
        for catalog in view.all(CatalogSource, namespace):
            if problem := connection_problem(catalog):
                cause = f"{catalog.key} {problem} ({catalog.state or catalog.reason})"
                effect = f"while any catalog is down, OLM installs nothing in {first.namespace}"
                yield Obstacle(f"{cause}, and {effect}.", FIX_FIRST, fix)
    for subscription in subscriptions:
        key = subscription.catalog
        named = view.get(CatalogSource, key)
        if group := excluding_group(view, subscription):
            cause = f"{group.key} excludes the global catalogs, and {subscription.key} names {key}."
            yield Obstacle(cause, FIX_FIRST, (olmconsole("check", "-n", first.namespace),))
        elif view.absent(key):
            cause = f"{key}, which {subscription.key} uses, does not exist, so OLM installs nothing in that namespace."
            yield Obstacle(cause, "Correct the Subscription's spec.source first.")
        elif named and named.has_status and named.state != "READY":
            yield Obstacle(f"{key} is {named.state or 'not connected'}, not READY.", FIX_FIRST, fix)


def _groups(view: View, namespace: str) -> Iterator[Obstacle]:
    groups = view.all(OperatorGroup, namespace)
    if len(groups) > 1 or (not groups and view.is_complete(kinds.OPERATOR_GROUP, namespace)):
        code = codes.OPERATORGROUP_MULTIPLE if groups else codes.OPERATORGROUP_MISSING
        cause = f"Namespace {namespace} has {count(len(groups), 'OperatorGroup')}, but OLM needs exactly one."
        yield Obstacle(cause, FIX_FIRST, (olmconsole("fix", code, "-n", namespace),))


def _neighbour(view: View, neighbour: Subscription, holding_back: bool) -> Iterator[Obstacle]:
    def obstacle(
        state: str,
        effect: str = "OLM would add that change to the InstallPlan for the reinstall, or would create no InstallPlan.",
    ) -> Obstacle:
        looks = tuple(olmconsole(command, "-n", neighbour.namespace) for command in ("check", "list"))
        return Obstacle(
            f"{neighbour.key} in the same namespace {state}. {effect}", f"Upgrade or fix {neighbour.name} first:", looks
        )

    installed, channel = neighbour.installed_csv, followed_channel(view, neighbour)
    unresolvable = f"Until that is fixed, OLM installs nothing in {neighbour.namespace}."
    csvs = [csv.name for csv in view.all(Csv, neighbour.namespace) if is_of_package(csv, neighbour.package)]
    if channel is None and manifest_of(view, neighbour):
        yield obstacle(f"names the channel {neighbour.channel}, which its catalog does not have", unresolvable)
    elif len(csvs) > 1:
        yield obstacle(f"is in the middle of an upgrade, with {listing(csvs)}", unresolvable)
    elif not installed or view.absent(neighbour.csv_keys[0]):
        yield obstacle(f"is waiting for {neighbour.current_csv or f'package {neighbour.package}'}")
    elif neighbour.current_csv not in ("", installed):
        if not (holding_back and unapproved_plan(view, neighbour)):
            yield obstacle(f"is waiting for {neighbour.current_csv}")
    elif (
        channel
        and (not holding_back or neighbour.raised("BundleUnpackFailed"))
        and _may_upgrade(view, neighbour, channel)
    ):
        yield obstacle(f"has an upgrade available, from {installed} towards {channel.head}")


def _may_upgrade(view: View, subscription: Subscription, channel: Channel) -> bool:
    if channel.head == subscription.installed_csv:
        return False
    if (route := route_of(view, subscription)) and route.end not in (RouteEnd.UNKNOWN, RouteEnd.FAILS):
        return bool(route.hops)
    # The packages API tells no edges. From outside the channel there is none if OLM has looked and found none.
    unexamined = any(map(subscription.raised, ("ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed")))
    return subscription.installed_csv in channel.entries or unexamined


def _reported(view: View, subscriptions: list[Subscription], family: Collection[Subscription]) -> Iterator[Obstacle]:
    """OLM's own failures, unless the objects show that they are stale or that the reinstall ends them."""
    namespace, ours = next(iter(family)).namespace, {member.name for member in family}
    by_name = {subscription.name: subscription for subscription in subscriptions}
    csvs = view.all(Csv, namespace)
    foreign = {csv.name for csv in csvs if not any(is_of_package(csv, member.package) for member in family)}
    foreign -= {key.name for member in family for key in member.csv_keys}
    look = (olmconsole("check", "-n", namespace),)
    failures = (subscription.raised("ResolutionFailed") for subscription in subscriptions)
    for message in dict.fromkeys(failure.message for failure in failures if failure):
        error = parse_resolution_error(message)
        not_found = (by_name.get(missing.subscription) for missing in error.not_found)
        # A requirement also shows in a conflict over our own unreferenced CSV, which the reinstall ends.
        requirements = () if set(error.unreferenced) - foreign else error.requirements
        if (
            error.broken_graph
            or any(named and followed_channel(view, named) is None for named in not_found)
            or any(requirement.bundle == csv.name for requirement in requirements for csv in csvs)
            or foreign.intersection(error.unreferenced)
        ):
            cause = f"OLM cannot resolve namespace {namespace}, and a reinstall would not change that: {message}"
            yield Obstacle(cause, FIX_FIRST, look)
    for subscription in subscriptions:
        failure = subscription.raised("BundleUnpackFailed")
        if failure and subscription.name not in ours and followed_channel(view, subscription) is None:
            cause = f"A bundle cannot be unpacked, so OLM creates no InstallPlan in {namespace}: {failure.message}"
            yield Obstacle(cause, FIX_FIRST, look)
