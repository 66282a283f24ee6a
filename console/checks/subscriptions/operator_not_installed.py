from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.olm import is_hosted, log_commands
from console.analysis.operators import csv_of
from console.analysis.resolutions import reported_resolutions
from console.analysis.wording import describe_condition, excerpt, lines, place
from console.checks.causes import (
    CATALOG_OPERATOR_DOWN,
    LOOP_FAULTS,
    PLAN_FAULTS,
    RESOLVER_FAULTS,
    of_freeze,
    of_group,
)
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.clock import latest
from console.model.facts import Facts
from console.state.view import View

_EXPLAINED_BY = (
    *RESOLVER_FAULTS,
    *PLAN_FAULTS,
    *LOOP_FAULTS,
    codes.APPROVAL_PENDING,
    codes.BUNDLE_UNPACK_FAILED,
    codes.OLM_STALLED,
    codes.SUBSCRIPTION_BLOCKED,
    codes.SUBSCRIPTION_STALLED,
    codes.UNEXPLAINED_FAILURE,
)


@check(
    codes.OPERATOR_NOT_INSTALLED,
    title="A Subscription never gets its operator",
    meaning="OLM has given the Subscription a status, and then no InstallPlan, or a plan that never creates the CSV. "
    "No condition says why, or the one that does is contradicted by the objects.",
    not_when="It is under five minutes old, its bundle is still within its unpack timeout, or its plan waits for "
    "approval.",
    fix="Read catalog-operator's log for the namespace. If it works from an outdated cache, restart it (restart-olm).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def operator_not_installed(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        if subscription.installed_csv or not subscription.has_status or csv_of(namespace, subscription):
            continue
        plan = namespace.plan_of(subscription)
        if subscription.current_csv and not (plan and view.absent(subscription.csv_keys[0])):
            continue
        outdated = [found for found in reported_resolutions(view, namespace) if found.contradiction]
        unpacking = subscription.raised("BundleUnpacking") or (plan and plan.lookups and not plan.steps)
        what = (
            f"its InstallPlan {plan.name} stays {plan.phase or 'without a phase'}"
            if plan
            else "OLM makes no InstallPlan for it"
        )
        yield Symptom(
            subscription.ref,
            f"Subscription {subscription.name} has installed nothing: {what}.",
            evidence=lines(
                *(f"OLM last said: {excerpt(found.message)}. But: {found.contradiction}" for found in outdated),
                *(describe_condition(found) for found in subscription.conditions if found.true and not outdated),
                plan and plan.message and f"The plan says: {excerpt(plan.message)}.",
            )
            or ("None of its conditions reports a failure.",),
            related=(plan.ref,) if plan else (),
            facts=Facts(subscription=subscription.key, component=names.CATALOG_OPERATOR),
            remedies=("restart-olm",) if outdated and not is_hosted(view) else (),
            advice="catalog-operator has not noticed that change: restart it."
            if outdated
            else f"catalog-operator says why only in its log, on the lines for {place(namespace.name)}.",
            commands=log_commands(view, names.CATALOG_OPERATOR),
            badge="not installed",
            since=timeouts.known_or_now(view, latest(subscription.changed, plan.changed if plan else None)),
            grace=timeouts.UNPACK_TIMEOUT if unpacking else timeouts.INSTALL_TIMEOUT,
            causes=(of_freeze(subscription.key), CATALOG_OPERATOR_DOWN),
            unless=(
                Cause(subscription.key, _EXPLAINED_BY, related=True),
                of_group(subscription.key),
                Cause(subscription.key, (codes.NAMESPACE_FROZEN,)),
            ),
        )
