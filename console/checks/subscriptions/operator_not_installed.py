from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.olm import is_hosted, log_commands, workloads_of
from console.analysis.operators import csv_of
from console.analysis.resolutions import reported_resolutions
from console.analysis.rollouts import tried_restart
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
from console.model.workloads import Deployment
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
    title="A Subscription never installs its operator",
    meaning="OLM gave the Subscription a status, but then created no InstallPlan, or an InstallPlan that never "
    "creates the CSV. No condition gives a reason, or the reason that it gives is no longer true.",
    not_when="The Subscription is under five minutes old, its bundle is still within the unpack timeout, or its "
    "InstallPlan waits for approval.",
    fix="Read catalog-operator's log for the namespace. If catalog-operator is using an outdated cache, restart it "
    "(restart-olm).",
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
            else "OLM has created no InstallPlan for it"
        )
        deployments = workloads_of(view, Deployment, names.CATALOG_OPERATOR)
        restarted = tried_restart(view, deployments, latest(subscription.changed, subscription.updated))
        restart = bool(outdated) and not restarted
        yield Symptom(
            subscription.ref,
            f"Subscription {subscription.name} has installed nothing: {what}.",
            evidence=lines(
                *(
                    f"OLM last reported: {excerpt(found.message)}. That is no longer true. {found.contradiction}"
                    for found in outdated
                ),
                *(describe_condition(found) for found in subscription.conditions if found.true and not outdated),
                plan and plan.message and f"The InstallPlan reports: {excerpt(plan.message)}.",
            )
            or ("None of its conditions reports a failure.",),
            related=(plan.ref,) if plan else (),
            facts=Facts(subscription=subscription.key, component=names.CATALOG_OPERATOR),
            remedies=("restart-olm",) if restart and not is_hosted(view) else (),
            advice="catalog-operator has not noticed the change. Restart it."
            if restart
            else f"Search catalog-operator's log for {place(namespace.name)}. {restarted}".strip(),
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
