from collections.abc import Iterator
from typing import NamedTuple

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
from console.model.commands import Command
from console.model.csv import Csv, PastPhase
from console.model.facts import Facts
from console.model.record import Condition
from console.model.subscription import Subscription
from console.olm.messages import Origin, Rank, Retry, read_message
from console.state.view import View

_FAILING_REASONS = ("InstallCheckFailed", "EnsureInstallPlanFailed", "ErrorPreventedUnpacking")
_OWN_FAULTS = (*PLAN_FAULTS, codes.BUNDLE_UNPACK_FAILED, codes.SUBSCRIPTION_STALLED, codes.OPERATOR_NOT_IN_CATALOG)
_NOT_RETRIED = "OLM has stopped retrying this CSV, so reinstall the operator afterwards with `olmconsole dance`."


class _Explanation(NamedTuple):
    text: str  # Ends the finding's message.
    advice: str
    commands: tuple[Command, ...]
    is_temporary: bool = False


@check(
    codes.UNEXPLAINED_FAILURE,
    title="A CSV or Subscription has failed, for a reason that has no finding of its own",
    meaning="A CSV is Failed or never finishes installing, or a Subscription reports a failure, and no other finding "
    "covers it. This finding quotes OLM, and explains the error if olmconsole knows it.",
    not_when="Another finding explains the failure, or it appears only in a CSV's history.",
    fix="Follow the finding's next step. If the error is not known, read the log of olm-operator for a CSV, or of "
    "catalog-operator for a Subscription.",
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


def _explain(view: View, namespace: str, reason: str, message: str, origin: Origin) -> _Explanation:
    reading = read_message(f"{reason}: {message}", origin, namespace=namespace)
    if reading and reading.conclusive:
        return _Explanation(f". {reading.explanation}", reading.advice, reading.commands, reading.retry is Retry.NOW)
    component = names.OLM_OPERATOR if origin is Origin.CSV else names.CATALOG_OPERATOR
    advice = f"The log of {component} may have more detail."
    # The advice for a wrapper is meant for someone who has only the message.
    if reading and reading.rank is not Rank.WRAPPER:
        advice = f"{reading.advice} {advice}"
    return _Explanation(because(message), advice, log_commands(view, component))


def _failing_quietly(csv: Csv) -> PastPhase | None:
    """A webhook that cannot be installed leaves the CSV InstallReady."""
    failing = csv.phase == "InstallReady" and "install failed" in csv.message
    return PastPhase(csv.phase, csv.reason, csv.message, csv.phase_since) if failing else None


def _failed_csv(view: View, csv: Csv, failed: PastPhase) -> Symptom:
    error = _explain(view, csv.namespace, failed.reason, failed.message, Origin.CSV)
    given_up = failed.reason == "InstallComponentFailedNoRetry"
    return Symptom(
        csv.ref,
        f"{csv.name} has failed{f' with {failed.reason}' if failed.reason else ''}{error.text}",
        evidence=lines(phases.describe_phase(csv), phases.describe_retries(csv)),
        advice=f"{error.advice} {_NOT_RETRIED}" if given_up else error.advice,
        commands=error.commands,
        original=failed.message,
        badge="failed",
        since=phases.unsettled_since(csv),
        grace=timeouts.when_watching(view, timeouts.REACTION),
        unless=(*of_csv(csv), Cause(csv.key, (codes.APISERVICE_UNAVAILABLE, codes.UPGRADE_BLOCKED))),
    )


def _unfinished_csv(view: View, csv: Csv) -> Symptom:
    """Describe a CSV that is never Failed for long enough to be seen, or that OLM has stopped working on."""
    error = _explain(view, csv.namespace, csv.reason, csv.message, Origin.CSV)
    return Symptom(
        csv.ref,
        f"{csv.name} does not finish installing, and is {csv.phase}{error.text}",
        evidence=lines(phases.describe_phase(csv), phases.describe_retries(csv)),
        advice=error.advice,
        commands=error.commands,
        original=csv.message,
        badge="unfinished",
        since=timeouts.known_or_now(view, phases.unsettled_since(csv)),
        grace=allowing_for_backlog(view, timeouts.INSTALL_TIMEOUT),
        causes=(OLM_OPERATOR_DOWN,),
        unless=(*of_csv(csv), Cause(csv.key, PLAN_FAULTS, related=True)),
    )


def _failed_resolution(view: View, resolution: Resolution) -> Symptom:
    namespace, error, subject = resolution.namespace, resolution.error, resolution.suspects[0]
    known = _explain(view, namespace.name, "", resolution.message, Origin.RESOLVER)
    # OLM says this for a moment of a healthy install or upgrade, about a CSV that is coming or going.
    passing = known.is_temporary or any(
        name in namespace.claims or name in namespace.successors or _is_leaving(view, namespace, name)
        for name in error.unreferenced
    )
    return Symptom(
        subject,
        f"OLM cannot resolve Subscription {subject.key.name}{known.text}",
        evidence=lines(*error.plain()) or (f"OLM says: {excerpt(resolution.message)}.",),
        facts=Facts(component=names.CATALOG_OPERATOR),
        advice=known.advice,
        commands=known.commands,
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
    error = _explain(view, subscription.namespace, "", condition.message or condition.type, Origin.RESOLVER)
    return Symptom(
        subscription.ref,
        f"Subscription {subscription.name} is failing{error.text}",
        evidence=lines(describe_condition(condition)),
        advice=error.advice,
        commands=error.commands,
        original=condition.message,
        badge="failing",
        since=raised_at(subscription, condition),
        grace=timeouts.when_watching(view, timeouts.STEP),
        unless=(Cause(subscription.key, _OWN_FAULTS, related=True), of_group(subscription.key)),
    )
