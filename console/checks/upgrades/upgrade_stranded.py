from collections.abc import Iterator
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.catalogs import followed_channel, is_at_rest, is_behind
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
from console.state.view import View

_EXPLAINED_BY = (*RESOLVER_FAULTS, *PLAN_FAULTS, codes.SUBSCRIPTION_BLOCKED, codes.UNEXPLAINED_FAILURE)


class _WhyStuck(NamedTuple):
    message: str
    evidence: tuple[str, ...]
    advice: str


@check(
    codes.UPGRADE_STRANDED,
    severity=Severity.WARNING,
    title="An operator is stranded below its channel's head",
    meaning="The Subscription says AtLatestKnown, though its channel has a newer version. No entry there replaces or "
    "skips the installed one, as when a catalog was mirrored without the versions between. Or the next version needs "
    "a dependency that cannot be had, or another operator in the namespace requires this one. OLM will never upgrade "
    "it, and reports nothing.",
    not_when="An upgrade is planned or failing, a ResolutionFailed lingers, or the PackageManifest was not read. Where "
    "the catalog's content was not read, OLM is given five minutes first.",
    fix="Use a catalog or channel that has an edge from the installed version. Where a requirement holds it back, "
    "change the operator that the finding names.",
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
    waits_its_turn = route is not None and bool(route.hops[0].after if route.hops else route.end is RouteEnd.HEAD)
    return is_behind(view, subscription) and not waits_its_turn


def _proven(subscription: Subscription, csv: Csv, route: UpgradeRoute) -> _WhyStuck:
    subject, head = f"Subscription {subscription.name}", route.head.name if route.head else ""
    evidence = (f"It says AtLatestKnown at {csv.name}, and the head of its channel is {head}.",)
    if route.end is RouteEnd.HELD:
        advice = "Change the channel or the catalog of the operator that is in the way. A reinstall would not help."
        return _WhyStuck(f"{subject} is held back. {route.reason}", evidence, advice)
    return _WhyStuck(
        f"{subject} is stranded at {csv.name}. {route.reason}",
        evidence,
        f"Get a catalog in which a version replaces or skips {csv.name}. Or reinstall at {head}, which keeps the CRDs "
        "and custom resources, if its author supports that jump.",
    )


def _suspected(view: View, subscription: Subscription, csv: Csv, route: UpgradeRoute | None) -> _WhyStuck:
    channel = followed_channel(view, subscription)
    assert channel
    message = (
        f"Subscription {subscription.name} says AtLatestKnown at {csv.name}, but the head of channel {channel.name} "
        f"is {channel.head}, and OLM plans no upgrade."
    )
    if route and route.hops:
        return _WhyStuck(
            message,
            (f"The catalog has an upgrade to {route.hops[0].bundle.name}, and no requirement forbids it.",),
            "Read catalog-operator's log. It may be working from an older copy of the catalog, until it is restarted.",
        )
    dependents = [other.name for other in dependents_of(view, subscription)]
    return _WhyStuck(
        message,
        lines(
            channel.entries and f"The channel has {listing(channel.entries, most=8)}.",
            f"Either no entry replaces or skips {csv.name}, or the next version needs a dependency that cannot be had.",
            dependents and f"Or {listing(dependents)}, which requires it, holds it at this version.",
            route.reason if route else "The catalog's edges and dependencies were not read.",
        ),
        "Find out which it is: run this against the cluster with the permission to read the catalog, or give the "
        "catalog with --catalog.",
    )
