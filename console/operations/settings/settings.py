"""Changing a Subscription's channel, catalog or approval, having said what OLM will do next."""

from collections.abc import Iterator

from console.analysis.pending import unapproved_plan
from console.analysis.resolver_input import namespace_state, subscribed_operator
from console.engine.conditions import Raised
from console.engine.plan import Plan
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps import Patch, Step, Wait
from console.engine.steps.replan import replanning
from console.model import names
from console.model.catalogs import CatalogSource, Channel, PackageManifest
from console.model.commands import kubectl, olmconsole
from console.model.fields import Json
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.operator import RouteEnd, UpgradeRoute
from console.olm.v0.resolver import Resolved, Resolver
from console.olm.v0.routes import namespace_routes
from console.operations.goals import SettingsGoal
from console.operations.lookups import existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.operations.superseded import deletions
from console.session.catalogs import stand_in
from console.session.fresh import FreshView


def visible_manifest(view: FreshView, subscription: Subscription, catalog: Key) -> PackageManifest | None:
    """Return the package as the namespace sees it in that catalog, or None if the packages API cannot tell."""
    if stand_in(view.session.given_catalogs, catalog):
        return None
    manifests = view.all_if_readable(PackageManifest, subscription.namespace)
    if not manifests:  # While it starts, it answers with nothing.
        return None
    offers = {manifest.catalog: manifest for manifest in manifests if manifest.package == subscription.package}
    if catalog not in offers:
        elsewhere = (
            f"The package is available from {listing(key.path for key in offers)}."
            if offers
            else "No catalog available to that namespace has the package."
        )
        raise Refused(
            f"{catalog} does not offer package {subscription.package} to namespace {subscription.namespace}.", elsewhere
        )
    return offers[catalog]


def channel_in(manifest: PackageManifest | None, name: str) -> Channel | None:
    if manifest and not manifest.channel(name):
        channels = listing((channel.name for channel in manifest.channels), most=20)
        raise Refused(
            f"Package {manifest.package} has no channel {name} in {manifest.catalog}.",
            f"Available channels: {channels}.",
        )
    return manifest.channel(name) if manifest else None


def plan_settings(wanted: SettingsGoal, view: FreshView) -> Plan:
    key = wanted.subject
    subscription = existing(view, Subscription, key)
    changes = _changes(subscription, wanted)
    if not changes:
        raise NothingToDo(f"{key} already has these settings.")
    moves = bool(changes.keys() - {"installPlanApproval"})
    catalog = wanted.catalog or subscription.catalog
    if moves:
        _require_ready(view, catalog)
        channel = channel_in(visible_manifest(view, subscription, catalog), wanted.channel or subscription.channel)
    else:
        channel = _own_channel(view, subscription)
    route = _route_after(wanted, subscription, view)
    neighbours = [other for other in view.all(Subscription, key.namespace) if other.key != key]
    manual = subscription.manual if wanted.manual is None else wanted.manual
    waiting = unapproved_plan(view, subscription)
    is_released = wanted.manual is False and names.WAS_AUTOMATIC in subscription.meta.labels
    steps: list[Step] = [
        Patch.of(
            view.document_of(subscription),
            {"spec": changes} | ({"metadata": {"labels": {names.WAS_AUTOMATIC: None}}} if is_released else {}),
            "OLM uses these fields to choose which version to install.",
        )
    ]
    if moves and waiting:
        steps += (*deletions(view, [waiting]), *replanning([subscription, *neighbours], [waiting.ref]))
    if moves:
        fails, resolves = (Raised(subscription.ref, "ResolutionFailed", negated) for negated in (False, True))
        steps.append(
            Wait((resolves,), hold=3, fails_if=(fails,), why="OLM to resolve the Subscriptions in the namespace")
        )

    manual_ones = ([key.name] if manual else []) + [other.name for other in neighbours if other.manual]
    what_next = _describe_next_upgrade(subscription, channel, route, manual_ones)
    if waiting and not moves:
        what_next = (
            f"InstallPlan {waiting.name} still needs approval, because an InstallPlan keeps the approval mode "
            f"that it was created with. {what_next}"
        )
    gitops = (f"{warning} {CHANGE_THE_SOURCE}" for warning in revert_warnings(view, subscription))
    described = listing(f"{field} to {value}" for field, value in changes.items())
    return Plan(
        summary=f"Set {described}. {what_next}",
        steps=tuple(steps),
        warnings=(*_effect_on_neighbours(subscription, manual, neighbours), *gitops),
        questions=tuple(_questions(subscription, channel, route)) if moves else (),
        irreversible=() if manual_ones else ("Any upgrade that OLM installs after this change cannot be undone.",),
        verify_timeout=330,
        success=f"{key} is updated, and its operator is healthy. {what_next}",
    )


def _changes(subscription: Subscription, wanted: SettingsGoal) -> Json:
    changes: Json = {}
    if wanted.channel not in ("", subscription.channel):
        changes["channel"] = wanted.channel
    if wanted.catalog and wanted.catalog != subscription.catalog:
        changes |= {"source": wanted.catalog.name, "sourceNamespace": wanted.catalog.namespace}
    if wanted.manual not in (None, subscription.manual):
        changes["installPlanApproval"] = "Manual" if wanted.manual else "Automatic"
    return changes


def _require_ready(view: FreshView, catalog: Key) -> None:
    source = view.partial.get(CatalogSource, catalog)
    if view.absent(catalog):
        raise Refused(
            f"{catalog} does not exist.", "To list the catalogs, run:", kubectl("get", "catalogsources", "-A")
        )
    if source and source.state != "READY":
        cause = f"{catalog} is {source.state or 'not connected'}, so OLM could not install anything from it."
        raise Refused(cause, "To find out why, run:", olmconsole("check", "-n", catalog.namespace))


def _own_channel(view: FreshView, subscription: Subscription) -> Channel | None:
    """Return the Subscription's channel if it can be found. The approval can be changed even without it."""
    try:
        return channel_in(visible_manifest(view, subscription, subscription.catalog), subscription.channel)
    except Refused:
        return None


def _route_after(wanted: SettingsGoal, subscription: Subscription, view: FreshView) -> UpgradeRoute:
    """Return the upgrade route after the change. Refuses a change that would stop the namespace from resolving."""
    state, key = namespace_state(view.partial, subscription.namespace), subscription.key
    operator = subscribed_operator(view.partial, subscription)
    channels = (wanted.channel,) if wanted.channel else operator.channels
    changed = state.replacing(operator._replace(channels=channels, catalog=wanted.catalog or operator.catalog))
    route = namespace_routes(changed, view.catalogs)[key]
    if (
        route.end is RouteEnd.FAILS
        and not route.hops
        and isinstance(Resolver(state, view.catalogs).resolve(state), Resolved)
    ):
        cause = (
            f"After this change, OLM would fail to resolve the Subscriptions in namespace {key.namespace}. "
            f"{route.reason}"
        )
        raise Refused(
            cause,
            "To see what the catalogs offer, run:",
            olmconsole("search", subscription.package, "-n", key.namespace),
        )
    return route


def _describe_next_upgrade(
    subscription: Subscription, channel: Channel | None, route: UpgradeRoute, manual_ones: list[str]
) -> str:
    if channel and channel.head == subscription.installed_csv:
        ahead = f"{channel.head} is the latest version in channel {channel.name}, so no upgrade is available."
    elif channel:
        ahead = f"The latest version in channel {channel.name} is {channel.head}."
    else:
        ahead = (
            f"The latest version in the channel is {route.head.name}."
            if route.head
            else "The channel could not be read."
        )
    if route.hops:
        ahead += f" OLM will install {listing((hop.bundle.title for hop in route.hops), most=8)}."
    if route.is_known and route.reason:
        ahead += f" {route.reason}"
    if not manual_ones:
        return f"{ahead} OLM installs each upgrade automatically, without a preview or a health check."
    inherited = (
        ""
        if subscription.name in manual_ones
        else f", because {listing(manual_ones)} in the same namespace has Manual approval"
    )
    return f"{ahead} Each upgrade waits for approval{inherited}."


def _questions(subscription: Subscription, channel: Channel | None, route: UpgradeRoute) -> Iterator[str]:
    installed = subscription.installed_csv
    if route.is_known:
        if not route.hops and route.end is not RouteEnd.HEAD:
            yield f"{route.reason} OLM will therefore not upgrade {installed or subscription.name}. Continue?"
    elif channel is None:
        yield (
            "Could not check whether the catalog has that channel, because the packages API gave no answer. Continue?"
        )
    elif installed and channel.entries and installed not in channel.entries:
        yield (
            f"Channel {channel.name} does not contain {installed}. OLM upgrades the operator only if a version "
            "in that channel replaces or skips the installed one. Continue?"
        )


def _effect_on_neighbours(subscription: Subscription, manual: bool, neighbours: list[Subscription]) -> Iterator[str]:
    if neighbours and manual != subscription.manual and not any(other.manual for other in neighbours):
        effect = "will also need approval" if manual else "will also be installed automatically"
        yield (
            f"Upgrades of {listing(other.name for other in neighbours)} {effect}, because operators in a "
            "namespace share InstallPlans."
        )
