from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import OperatorNamespace
from console.analysis.olm import log_commands
from console.analysis.resolutions import Resolution, raised_at, resolutions_in
from console.analysis.wording import because, describe_condition, excerpt, lines
from console.checks.causes import OLM_OPERATOR_DOWN, PLAN_FAULTS, of_csv, of_group, of_resolution
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.csv import Csv, PastPhase
from console.model.facts import Facts
from console.model.record import Condition
from console.model.subscription import Subscription
from console.state.view import View

_FAILING_REASONS = ("InstallCheckFailed", "EnsureInstallPlanFailed", "ErrorPreventedUnpacking")
_OWN_FAULTS = (*PLAN_FAULTS, codes.BUNDLE_UNPACK_FAILED, codes.SUBSCRIPTION_STALLED, codes.OPERATOR_NOT_IN_CATALOG)
_ADVICE = "The log of OLM's {} may say more."

_INVALID_CSV = "OLM rejects the CSV itself, so a reinstall will not help: only another version does."
_BY_REASON = {
    "InvalidWebhookDescription": _INVALID_CSV,
    "InvalidInstallModes": _INVALID_CSV,
    "InvalidInstallStrategy": _INVALID_CSV,
    "NoTargetNamespaces": "Label a namespace so that the OperatorGroup's spec.selector matches it, or change that.",
    "CannotModifyStaticOperatorGroupProvidedAPIs": "Install it in another namespace, or add its APIs to the "
    "OperatorGroup's annotation olm.providedAPIs.",
}


@check(
    codes.UNEXPLAINED_FAILURE,
    title="Something has failed, and no other diagnosis explains it",
    meaning="A CSV is Failed or never finishes installing, or a Subscription reports a failure, in a way that "
    "olmconsole does not know. The finding gives OLM's own words, so that no failure passes in silence.",
    not_when="Another finding explains it, or the failure is only in a CSV's history.",
    fix="Go by OLM's words, and by the log of olm-operator for a CSV or of catalog-operator for a Subscription.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
    stops_operator=True,
)
def unexplained_failure(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        if failed := phases.failure(csv) or _failing_quietly(csv):
            yield _failed_csv(view, csv, failed)
        elif (
            csv.phase in phases.UNSETTLED
            and csv.replaces not in namespace.csvs
            and csv.name not in namespace.successors
        ):
            yield _unfinished_csv(view, csv)
    yield from (_failed_resolution(view, resolution) for resolution in resolutions_in(view, namespace))
    for subscription in namespace.subscriptions.values():
        if condition := _failing_condition(namespace, subscription):
            yield _failing_subscription(view, subscription, condition)


def _failing_quietly(csv: Csv) -> PastPhase | None:
    """A webhook that cannot be installed leaves the CSV InstallReady."""
    failing = csv.phase == "InstallReady" and "install failed" in csv.message
    return PastPhase(csv.phase, csv.reason, csv.message, csv.phase_since) if failing else None


def _failed_csv(view: View, csv: Csv, failed: PastPhase) -> Symptom:
    known = _BY_REASON.get(failed.reason)
    return Symptom(
        csv.ref,
        f"{csv.name} has failed{f' with {failed.reason}' if failed.reason else ''}{because(failed.message)}",
        evidence=lines(phases.describe_phase(csv), phases.describe_retries(csv)),
        advice=known or _ADVICE.format(names.OLM_OPERATOR),
        commands=() if known else log_commands(view, names.OLM_OPERATOR),
        original=failed.message,
        badge="failed",
        since=phases.unsettled_since(csv),
        grace=timeouts.when_watching(view, timeouts.REACTION),
        unless=(*of_csv(csv), Cause(csv.key, (codes.APISERVICE_UNAVAILABLE, codes.UPGRADE_BLOCKED))),
    )


def _unfinished_csv(view: View, csv: Csv) -> Symptom:
    """It is never Failed for long enough to be seen, or OLM has stopped working on it."""
    return Symptom(
        csv.ref,
        f"{csv.name} does not finish installing: it is {csv.phase}{because(csv.message)}",
        evidence=lines(phases.describe_phase(csv), phases.describe_retries(csv)),
        advice=_ADVICE.format(names.OLM_OPERATOR),
        commands=log_commands(view, names.OLM_OPERATOR),
        original=csv.message,
        badge="unfinished",
        since=timeouts.known_or_now(view, phases.unsettled_since(csv)),
        grace=allowing_for_backlog(view, timeouts.INSTALL_TIMEOUT),
        causes=(OLM_OPERATOR_DOWN,),
        unless=(*of_csv(csv), Cause(csv.key, PLAN_FAULTS, related=True)),
    )


def _failed_resolution(view: View, resolution: Resolution) -> Symptom:
    namespace, error, subject = resolution.namespace, resolution.error, resolution.suspects[0]
    # OLM says this for a moment of a healthy install or upgrade, about a CSV that is coming or going.
    passing = "lister caches inconsistent" in resolution.message or any(
        name in namespace.claims or name in namespace.successors or _is_leaving(view, namespace, name)
        for name in error.unreferenced
    )
    return Symptom(
        subject,
        f"OLM cannot resolve Subscription {subject.key.name}{because(resolution.message)}",
        evidence=lines(*error.plain()) or (f"OLM says: {excerpt(resolution.message, 1000)}.",),
        facts=Facts(component=names.CATALOG_OPERATOR),
        advice=_ADVICE.format(names.CATALOG_OPERATOR),
        commands=log_commands(view, names.CATALOG_OPERATOR),
        original=resolution.message,
        badge="unresolved",
        since=timeouts.known_or_now(view, resolution.since) if passing else resolution.since,
        grace=allowing_for_backlog(view, timeouts.STEP) if passing else timeouts.when_watching(view, timeouts.STEP),
        unless=of_resolution(resolution),
    )


def _is_leaving(view: View, namespace: OperatorNamespace, csv_name: str) -> bool:
    csv = view.get(Csv, namespace.ref(kinds.CSV, csv_name).key)
    return csv is not None and (csv.deleting or csv.phase == "Deleting")


def _failing_condition(namespace: OperatorNamespace, subscription: Subscription) -> Condition | None:
    plan = namespace.plan_of(subscription)
    for condition in subscription.conditions:
        outdated = condition.type == "InstallPlanPending" and plan is not None and plan.phase == "Complete"
        outdated |= condition.reason == "EnsureInstallPlanFailed" and bool(subscription.plan)
        if condition.true and condition.reason in _FAILING_REASONS and not outdated:
            return condition
    installed = plan.condition("Installed") if plan and plan.phase == "Installing" else None
    if installed and installed.false and installed.reason in _FAILING_REASONS:
        return installed
    if subscription.state == "UpgradeFailed":
        return Condition("UpgradeFailed", "True", subscription.reason)
    return None


def _failing_subscription(view: View, subscription: Subscription, condition: Condition) -> Symptom:
    return Symptom(
        subscription.ref,
        f"Subscription {subscription.name} is failing{because(condition.message or condition.type)}",
        evidence=lines(describe_condition(condition)),
        advice=_ADVICE.format(names.CATALOG_OPERATOR),
        commands=log_commands(view, names.CATALOG_OPERATOR),
        original=condition.message,
        badge="failing",
        since=raised_at(subscription, condition),
        grace=timeouts.when_watching(view, timeouts.STEP),
        unless=(Cause(subscription.key, _OWN_FAULTS, related=True), of_group(subscription.key)),
    )
