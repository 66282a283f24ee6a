"""The inventory's values for one operator. An empty text is not known, or does not apply."""

from collections.abc import Sequence
from typing import NamedTuple

from console.analysis.approval import awaits_approval, manual_neighbours
from console.analysis.catalogs import followed_channel, manifest_of
from console.analysis.operators import Health, operator_state
from console.analysis.packages import package_of
from console.analysis.plans import CurrentPlan
from console.analysis.resolver_input import route_of
from console.model import kinds
from console.model.catalogs import Channel, PackageManifest
from console.model.csv import Csv
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.operator import RouteEnd, UpgradeRoute
from console.olm.versions import is_newer
from console.state.view import View
from console.upgrades.status import UpgradeStatus
from console.upgrades.versions import newer_channel, version_in

_AT_THE_END = {
    RouteEnd.HEAD: UpgradeStatus.UP_TO_DATE,
    RouteEnd.AHEAD: UpgradeStatus.AHEAD,
    RouteEnd.FAILS: UpgradeStatus.BLOCKED,
}


class OperatorFacts(NamedTuple):
    namespace: str
    package: str
    csv: str
    version: str
    status: UpgradeStatus
    reason: str  # Why it is not upgrading, or not up to date.
    findings: tuple[str, ...]  # The ids of the active ones.
    channel: str = ""
    catalog: str = ""
    approval: str = ""
    inherits_manual: bool = False
    pending: str = ""  # The version that waits.
    latest: str = ""  # The version of the channel's head.
    newer_channel: str = ""
    newer_channel_version: str = ""
    route: UpgradeRoute | None = None  # None unless its catalog was read.
    has_warning: bool = False  # Its worst finding is a warning.


class _Findings(NamedTuple):
    ids: tuple[str, ...]
    worst: Severity | None
    cause: str  # The root cause of the worst error or warning.
    on_parts: bool = False  # That finding is about what is installed, and not about the Subscription.


def _findings_on(findings: Sequence[Finding], operator: Key, *parts: Key) -> _Findings:
    def concerns(finding: Finding) -> bool:
        related = {ref.key for ref in finding.related}
        # A note on a shared plan lists every Subscription of the namespace.
        named = operator in related and finding.severity is not Severity.INFO
        return finding.object.key in (operator, *parts) or named or not related.isdisjoint(parts)

    own = [finding for finding in findings if finding.active and concerns(finding)]
    ids = tuple(finding.id for finding in own)
    worst = min((finding for finding in own if finding.counts), key=lambda finding: finding.severity.rank, default=None)
    if worst is None or worst.severity is Severity.INFO:
        return _Findings(ids, None, "")
    root = next((finding for finding in findings if finding.id == worst.caused_by), worst)
    return _Findings(
        ids, worst.severity, root.message, worst.object.key.kind not in (operator.kind, kinds.INSTALL_PLAN)
    )


def subscription_facts(
    view: View, subscription: Subscription, current: CurrentPlan, findings: Sequence[Finding]
) -> OperatorFacts:
    manifest = manifest_of(view, subscription)
    channel, csvs = followed_channel(view, subscription), current.namespace.csvs
    csv = csvs.get(subscription.installed_csv)
    waiting = subscription.current_csv if subscription.current_csv != subscription.installed_csv else ""
    version = csv.version if csv else version_in(subscription.installed_csv, manifest)
    route = route_of(view, subscription)
    latest = route.head.version if route and route.head else version_in(channel.head, manifest) if channel else ""
    newer, newer_version = newer_channel(manifest, version if is_newer(version, latest) or not latest else latest)
    own = _findings_on(findings, subscription.key, *subscription.csv_keys)
    manual = [] if subscription.manual else manual_neighbours(current.namespace, subscription)
    state = operator_state(view, subscription.key)
    upgrading = bool(waiting and subscription.installed_csv) or bool(csv and csv.replaces in csvs.keys() - {csv.name})
    if state and state.health is Health.STUCK:
        blocked = upgrading or not subscription.installed_csv
        status, reason = UpgradeStatus.BLOCKED if blocked else UpgradeStatus.UNHEALTHY, state.reason
    elif waiting:
        status, reason = _waiting(subscription, current, manual)
    elif state and (state.health is Health.PROGRESSING or not subscription.installed_csv):
        status = UpgradeStatus.UPGRADING if upgrading else UpgradeStatus.INSTALLING
        reason = state.reason or "OLM has not linked it to a CSV yet."
    elif route and route.is_known:
        status, reason = _on_route(route)
    else:
        status, reason = _in_channel(subscription, manifest, channel, version)
    if own.worst is Severity.ERROR:
        no_upgrade_seen = status in (UpgradeStatus.UNKNOWN, UpgradeStatus.INSTALLING, UpgradeStatus.AHEAD)
        unhealthy = status in (UpgradeStatus.UP_TO_DATE, UpgradeStatus.UNHEALTHY) or (no_upgrade_seen and own.on_parts)
        status, reason = UpgradeStatus.UNHEALTHY if unhealthy else UpgradeStatus.BLOCKED, own.cause
    elif own.worst:
        says_the_same = not reason or status is UpgradeStatus.BEHIND or (route and reason == route.reason)
        reason = own.cause if says_the_same else f"{reason} {own.cause}"
    return OperatorFacts(
        subscription.namespace,
        subscription.package,
        subscription.installed_csv,
        version,
        status,
        reason,
        own.ids,
        channel=subscription.channel or (manifest.default_channel if manifest else ""),
        catalog=subscription.catalog.path if subscription.catalog.name else "",
        approval="Manual" if subscription.manual else "Automatic",
        inherits_manual=bool(manual),
        pending=version_in(waiting, manifest) or waiting,
        latest=latest,
        newer_channel=newer,
        newer_channel_version=newer_version,
        route=route,
        has_warning=own.worst is Severity.WARNING,
    )


def _waiting(subscription: Subscription, current: CurrentPlan, manual: list[str]) -> tuple[UpgradeStatus, str]:
    if awaits_approval(current):
        inherited = f", because {listing(manual)} in the same namespace is Manual" if manual else ""
        return UpgradeStatus.AWAITING_APPROVAL, f"{current.name} waits for approval{inherited}."
    if current.plan.phase == "Failed" if current.plan else subscription.raised("InstallPlanFailed"):
        return UpgradeStatus.BLOCKED, f"{current.name} has failed."
    status = UpgradeStatus.UPGRADING if subscription.installed_csv else UpgradeStatus.INSTALLING
    return status, f"OLM has chosen {subscription.current_csv}, and has not installed it yet."


def _on_route(route: UpgradeRoute) -> tuple[UpgradeStatus, str]:
    if not route.hops:
        return _AT_THE_END.get(route.end, UpgradeStatus.BEHIND), route.reason
    hop = route.hops[0]
    if hop.after:
        first = listing(pick.bundle.name for pick in hop.after)
        return UpgradeStatus.BEHIND, f"OLM will plan {hop.bundle.name} once {first} is installed."
    return UpgradeStatus.BEHIND, f"The catalog has an upgrade to {hop.bundle.name}, but OLM has not planned it yet."


def _in_channel(
    subscription: Subscription, manifest: PackageManifest | None, channel: Channel | None, version: str
) -> tuple[UpgradeStatus, str]:
    """Compare the installed version with the channel's head. `AtLatestKnown` only means that OLM found no upgrade."""
    if manifest is None:
        return UpgradeStatus.UNKNOWN, "The latest version is not known, because its PackageManifest was not read."
    if channel is None:
        return UpgradeStatus.BLOCKED, f"Its catalog has no channel {subscription.channel} any more."
    if channel.head == subscription.installed_csv:
        return UpgradeStatus.UP_TO_DATE, ""
    if is_newer(version, channel.head_version):
        return UpgradeStatus.AHEAD, f"The latest version in channel {channel.name} is older, and OLM never downgrades."
    return UpgradeStatus.BEHIND, f"Channel {channel.name} has {channel.head}, but OLM has not planned an upgrade."


def csv_facts(view: View, csv: Csv, findings: Sequence[Finding]) -> OperatorFacts:
    own = _findings_on(findings, csv.key, csv.key)
    if own.worst is Severity.ERROR:
        status, reason = UpgradeStatus.UNHEALTHY, own.cause
    elif view.is_complete(kinds.SUBSCRIPTION, csv.namespace):
        status, reason = UpgradeStatus.UNMANAGED, "It has no Subscription, so OLM does not upgrade it."
    else:
        status, reason = UpgradeStatus.UNKNOWN, "Its Subscription, if it has one, was not read."
    has_warning = own.worst is Severity.WARNING
    reason = f"{reason} {own.cause}" if has_warning else reason
    return OperatorFacts(
        csv.namespace, package_of(csv), csv.name, csv.version, status, reason, own.ids, has_warning=has_warning
    )


def extension_facts(view: View, extension: ClusterExtension, findings: Sequence[Finding]) -> OperatorFacts:
    own, route = _findings_on(findings, extension.key), route_of(view, extension)
    if own.worst is Severity.ERROR:
        status, reason = UpgradeStatus.UNHEALTHY if own.on_parts else UpgradeStatus.BLOCKED, own.cause
    elif not extension.installed_bundle:
        status, reason = UpgradeStatus.INSTALLING, own.cause or "OLM has installed no bundle yet."
    elif route and route.is_known:
        status, reason = _on_route(route)
        reason = own.cause or reason
    else:
        unread = route.reason if route else "The content of its ClusterCatalogs was not read."
        held = f"Its version is limited to {extension.version_range}. " if extension.version_range else ""
        status, reason = UpgradeStatus.UNKNOWN, own.cause or f"{held}{unread}"
    return OperatorFacts(
        extension.install_namespace,
        extension.package,
        extension.installed_bundle,
        extension.installed_version,
        status,
        reason,
        own.ids,
        channel=",".join(extension.channels),
        catalog=extension.catalog_selector.labels.get("olm.operatorframework.io/metadata.name", ""),
        approval="Automatic",
        latest=route.head.version if route and route.head else "",
        route=route,
        has_warning=own.worst is Severity.WARNING,
    )
