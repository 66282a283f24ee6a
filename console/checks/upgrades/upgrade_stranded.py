from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.catalogs import followed_channel, is_behind, manifest_of
from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import reported_resolutions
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
from console.model.clock import latest
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.text import listing
from console.state.view import View

_EXPLAINED_BY = (*RESOLVER_FAULTS, *PLAN_FAULTS, codes.SUBSCRIPTION_BLOCKED, codes.UNEXPLAINED_FAILURE)


@check(
    codes.UPGRADE_STRANDED,
    severity=Severity.WARNING,
    title="An operator is stranded below its channel's head",
    meaning="The Subscription says AtLatestKnown, though its channel has a newer version. No entry there replaces or "
    "skips the installed one, as when a catalog was mirrored without the versions between, or another operator in "
    "the namespace requires this version. OLM will never upgrade it, and reports nothing.",
    not_when="An upgrade is planned or failing, a ResolutionFailed lingers, OLM has had under five minutes, or the "
    "PackageManifest was not read.",
    fix="Use a catalog or channel that has an edge from the installed version, or reinstall at a newer one.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.PACKAGE_MANIFEST),
    scope=NAMESPACES,
)
def upgrade_stranded(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        csv = namespace.csvs.get(subscription.installed_csv)
        at_rest = subscription.state == "AtLatestKnown" and subscription.current_csv == subscription.installed_csv
        if not (csv and csv.phase == "Succeeded" and at_rest and is_behind(view, subscription)):
            continue
        channel, manifest = followed_channel(view, subscription), manifest_of(view, subscription)
        if not channel or not manifest or reported_resolutions(view, namespace) or failed_unpacking(view, namespace):
            continue
        dependents = [other.name for other in namespace.csvs.values() if set(other.required_crds) & set(csv.owned_crds)]
        yield Symptom(
            subscription.ref,
            f"Subscription {subscription.name} says AtLatestKnown at {csv.name}, but the head of channel "
            f"{channel.name} is {channel.head}, and OLM plans no upgrade.",
            evidence=lines(
                channel.entries and f"The channel has {listing(channel.entries, most=8)}.",
                f"Most likely no entry replaces or skips {csv.name}: the packages API does not show the edges.",
                dependents and f"Or {listing(dependents)}, which requires its APIs, holds it at this version.",
            ),
            related=(csv.ref,),
            facts=Facts(subscription=subscription.key, csv=csv.key, catalog=subscription.catalog),
            advice=f"Get a catalog in which a version replaces or skips {csv.name}. Or reinstall at {channel.head}, "
            "which keeps the CRDs and custom resources, if its author supports that jump.",
            badge="stranded",
            since=timeouts.known_or_now(
                view, latest(csv.phase_since, view.last_change(subscription.key, manifest.key))
            ),
            grace=timeouts.UNPACK_TIMEOUT if subscription.raised("BundleUnpacking") else timeouts.INSTALL_TIMEOUT,
            unless=(
                Cause(subscription.key, _EXPLAINED_BY),
                of_freeze(subscription.key),
                of_group(subscription.key),
                CATALOG_OPERATOR_DOWN,
            ),
        )
