from collections.abc import Iterator
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.catalogs import followed_channel, is_at_rest, is_behind, manifest_of
from console.analysis.groups import describe_targets, fitting_targets, groups_in
from console.analysis.namespaces import OperatorNamespace
from console.analysis.reinstall import dependents_of
from console.analysis.resolutions import reported_resolutions
from console.analysis.resolver_input import route_of
from console.analysis.unpacking import failed_unpacking
from console.analysis.wording import lines
from console.checks.causes import (
    CATALOG_OPERATOR_DOWN,
    PLAN_FAULTS,
    RESOLVER_FAULTS,
    of_freeze,
    of_group,
)
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.catalogs import PackageManifest
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.operator import RouteEnd, UpgradeRoute
from console.olm.v0.targets import supports
from console.olm.versions import is_newer
from console.state.view import View

_EXPLAINED_BY = (*RESOLVER_FAULTS, *PLAN_FAULTS, codes.SUBSCRIPTION_BLOCKED, codes.UNEXPLAINED_FAILURE)


class _WhyStuck(NamedTuple):
    message: str
    evidence: tuple[str, ...]
    advice: str


@check(
    codes.UPGRADE_STRANDED,
    severity=Severity.WARNING,
    title="An operator is not upgraded, although its channel has a newer version",
    meaning="The Subscription says AtLatestKnown, but OLM will never upgrade it and reports no error. There are "
    "three causes. No version in the channel replaces or skips the installed one, for example because a mirror left "
    "out the versions between. Or the next version needs a dependency that is not available. Or another operator in "
    "the namespace requires the installed version.",
    not_when="An upgrade is planned or failing, the Subscription shows ResolutionFailed, or the PackageManifest was "
    "not read. If the catalog's content was not read, OLM is given five minutes first.",
    fix="Use a catalog or channel that has an upgrade from the installed version. If a dependency is the cause, "
    "change the channel of the operator that the finding names.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.PACKAGE_MANIFEST),
    scope=NAMESPACES,
)
def upgrade_stranded(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        csv = namespace.csvs.get(subscription.installed_csv)
        if not (csv and csv.phase == "Succeeded" and is_at_rest(subscription)):
            continue
        route = route_of(view, subscription)
        stuck = route if route and not route.hops and route.end in (RouteEnd.STRANDED, RouteEnd.HELD) else None
        if not (stuck or _seems_stuck(view, subscription, route)):
            continue
        if reported_resolutions(view, namespace) or failed_unpacking(view, namespace):
            continue
        cause = _proven(subscription, csv, stuck) if stuck else _suspected(view, subscription, csv, route)
        cause = _with_install_mode(view, subscription, cause, route)
        manifest = PackageManifest.key_for(subscription.catalog, subscription.package)
        yield Symptom(
            subscription.ref,
            cause.message,
            evidence=cause.evidence,
            related=(csv.ref,),
            facts=Facts(subscription=subscription.key, csv=csv.key, catalog=subscription.catalog),
            advice=cause.advice,
            badge="held back" if stuck and stuck.end is RouteEnd.HELD else "stranded",
            since=timeouts.known_or_now(view, latest(csv.phase_since, view.last_change(subscription.key, manifest))),
            grace=timeouts.RACE if stuck else _time_for_olm(subscription),
            undated=True,
            unless=(
                Cause(subscription.key, _EXPLAINED_BY),
                of_freeze(subscription.key),
                of_group(subscription.key),
                CATALOG_OPERATOR_DOWN,
            ),
        )


def _time_for_olm(subscription: Subscription) -> float:
    return timeouts.UNPACK_TIMEOUT if subscription.raised("BundleUnpacking") else timeouts.INSTALL_TIMEOUT


def _seems_stuck(view: View, subscription: Subscription, route: UpgradeRoute | None) -> bool:
    waits_for_others = route is not None and bool(route.hops[0].after if route.hops else route.end is RouteEnd.HEAD)
    return is_behind(view, subscription) and not waits_for_others


def _proven(subscription: Subscription, csv: Csv, route: UpgradeRoute) -> _WhyStuck:
    subject, head = f"Subscription {subscription.name}", route.head.name if route.head else ""
    evidence = (f"The Subscription says AtLatestKnown at {csv.name}, but its channel's latest version is {head}.",)
    if route.end is RouteEnd.HELD:
        advice = (
            "Change the channel or the catalog of the operator that prevents the upgrade. A reinstall would not help."
        )
        return _WhyStuck(f"{subject} cannot be upgraded. {route.reason}", evidence, advice)
    return _WhyStuck(
        f"{subject} cannot be upgraded from {csv.name}. {route.reason}",
        evidence,
        f"Use a catalog in which a version replaces or skips {csv.name}. Or, if the operator's author supports going "
        f"straight to {head}, reinstall at that version. A reinstall keeps the CRDs and custom resources.",
    )


def _suspected(view: View, subscription: Subscription, csv: Csv, route: UpgradeRoute | None) -> _WhyStuck:
    channel = followed_channel(view, subscription)
    assert channel
    message = (
        f"Subscription {subscription.name} says AtLatestKnown at {csv.name}, but the latest version in channel "
        f"{channel.name} is {channel.head}, and OLM plans no upgrade."
    )
    if route and route.hops:
        return _WhyStuck(
            message,
            (f"The catalog has an upgrade to {route.hops[0].bundle.name}, and no requirement forbids it.",),
            "Read catalog-operator's log. It may be using an old copy of the catalog, which a restart would refresh.",
        )
    dependents = [other.name for other in dependents_of(view, subscription)]
    return _WhyStuck(
        message,
        lines(
            channel.entries and f"The channel has {listing(channel.entries, most=8)}.",
            f"Possible cause: no version in the channel replaces or skips {csv.name}.",
            "Possible cause: the next version needs a dependency that is not available in a suitable version.",
            *_on_older_channels(view, subscription),
            dependents
            and f"Possible cause: {listing(dependents)} requires this operator, and may allow no newer version.",
            route.reason if route else "The catalog's upgrade paths and dependencies were not read.",
        ),
        "To find out which cause applies, run this check against the cluster with permission to read the catalog, or "
        "pass the catalog with --catalog.",
    )


def _with_install_mode(
    view: View, subscription: Subscription, cause: _WhyStuck, route: UpgradeRoute | None
) -> _WhyStuck:
    """Add that the latest version cannot run under this OperatorGroup. Authors often leave out the upgrade for that."""
    channel, groups = followed_channel(view, subscription), groups_in(view, subscription.namespace)
    if not (channel and channel.install_modes and len(groups) == 1 and groups[0].resolved):
        return cause
    if supports(channel.install_modes, subscription.namespace, groups[0].resolved):
        return cause
    mismatch = (
        f"{channel.head} supports only {listing(channel.install_modes)}, but OperatorGroup {groups[0].name} targets "
        f"{describe_targets(groups[0])}."
    )
    move = (
        f"{channel.head} cannot run under this OperatorGroup. To use that version, uninstall the operator, keeping its "
        f"CRDs, and install it under an OperatorGroup that targets {fitting_targets(channel.install_modes)}. Check its "
        "release notes for migration steps first."
    )
    # Reinstalling in place, which is the usual advice where no upgrade exists, would leave the operator down.
    advice = move if route and route.end is RouteEnd.STRANDED and not route.hops else f"{move} {cause.advice}"
    return _WhyStuck(cause.message, (mismatch, *cause.evidence), advice)


def _on_older_channels(view: View, subscription: Subscription) -> Iterator[str]:
    """OLM keeps a dependency on its Subscription's channel, even if another channel has the version that is needed."""
    for other in view.all(Subscription, subscription.namespace):
        own, package = followed_channel(view, other), manifest_of(view, other)
        if other.key == subscription.key or not (own and package):
            continue
        if newer := [channel for channel in package.channels if is_newer(channel.head_version, own.head_version)]:
            yield (
                f"That dependency may be {other.package}: Subscription {other.name} follows channel {own.name}, which "
                f"ends at {own.head}, while channel {newer[-1].name} has {newer[-1].head}."
            )
