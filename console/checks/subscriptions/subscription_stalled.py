from collections.abc import Iterator
from typing import NamedTuple

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.operators import csv_of, unmanaged_deployments
from console.analysis.pending import is_unapproved
from console.analysis.reinstall import offer_dance
from console.analysis.rollouts import is_serving
from console.analysis.wording import describe_condition, lines
from console.checks.causes import CATALOG_OPERATOR_DOWN, LOOP_FAULTS, of_group
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.facts import Facts
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.state.view import View


class _Missing(NamedTuple):
    ref: Ref
    grace: float


@check(
    codes.SUBSCRIPTION_STALLED,
    title="A Subscription is waiting for a CSV or InstallPlan that no longer exists",
    meaning="Someone deleted the CSV, or deleted the InstallPlan before it ran. The Subscription's status still "
    "names it, so OLM assumes that the work is done or in progress, and creates no new InstallPlan.",
    not_when="Only the old InstallPlan of an installed operator is gone (InstallPlanMissing), because OLM deletes "
    "old plans. Or an InstallPlan is about to create the CSV.",
    fix="Clear the references from the Subscription's status (clear-reference), or reinstall the operator (dance). "
    "If an InstallPlan is waiting, approving it also brings the operator back (approve-plan).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
    stops_operator=True,
)
def subscription_stalled(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        gone = _awaited_plan(view, subscription) or _csv(view, namespace, subscription)
        if gone is None:
            if waiting := _csv_missing_while_plan_waits(view, namespace, subscription):
                yield waiting
            continue
        key, missing = gone.ref.key, subscription.raised("InstallPlanMissing")
        plan = namespace.plan_of(subscription)
        yield Symptom(
            subscription.ref,
            f"Subscription {subscription.name} {'points at CSV' if key.kind == kinds.CSV else 'waits for InstallPlan'} "
            f"{key.name}, which no longer exists, and OLM will not create it again.",
            evidence=lines(
                f"Its state is {subscription.state or 'empty'}, installedCSV is "
                f"{subscription.installed_csv or 'empty'} and currentCSV is {subscription.current_csv or 'empty'}.",
                missing and describe_condition(missing),
                plan and f"Its InstallPlan {plan.name} is {plan.phase or 'new'}.",
            ),
            related=(gone.ref,),
            facts=Facts(subscription=subscription.key, csv=key if key.kind == kinds.CSV else None),
            remedies=("clear-reference", *offer_dance(view, subscription)),
            badge="stalled",
            since=latest(subscription.updated, missing.since if missing else None, view.last_change(key)),
            grace=gone.grace,
            causes=(Cause(key, LOOP_FAULTS), of_group(subscription.key), CATALOG_OPERATOR_DOWN),
            # A looping child never lives long enough to install, and a relink mends both.
            unless=(Cause(subscription.key, (*LOOP_FAULTS, codes.CSV_UNREFERENCED)),),
        )


def _csv_missing_while_plan_waits(
    view: View, namespace: OperatorNamespace, subscription: Subscription
) -> Symptom | None:
    """The operator was installed once, so this is no first install that may wait for approval."""
    plan, keys = namespace.plan_of(subscription), subscription.csv_keys
    waits = is_unapproved(plan) if plan else subscription.state == "UpgradePending"
    if not waits or not keys or not all(map(view.absent, keys)) or csv_of(namespace, subscription):
        return None
    left = unmanaged_deployments(view, subscription)
    lost = next(filter(None, (deployment.labelled_csv for deployment in left)), keys[0])
    if not (subscription.installed_csv or left):
        return None
    serving = listing(deployment.name for deployment in left if is_serving(deployment))
    named = f"InstallPlan {subscription.plan.key.name}" if subscription.plan else "its InstallPlan"
    return Symptom(
        subscription.ref,
        f"CSV {lost.name} of Subscription {subscription.name} no longer exists, and OLM installs nothing until "
        f"{named} is approved.",
        evidence=lines(
            f"Its installedCSV is {subscription.installed_csv or 'empty'}, "
            f"and currentCSV is {subscription.current_csv}.",
            serving and f"Deployment {serving} still runs, but has lost its cluster permissions and webhooks.",
            plan and f"The InstallPlan installs {listing(plan.csv_names)}.",
        ),
        related=(Ref(lost), *([plan.ref] if plan else [])),
        facts=Facts(subscription=subscription.key, csv=lost, plan=plan.key if plan else None),
        remedies=("approve-plan", *(offer_dance(view, subscription) if subscription.installed_csv else ())),
        advice=f"Approve the InstallPlan to bring the operator back at {subscription.current_csv}.",
        badge="CSV gone",
        since=latest(subscription.updated, view.last_change(lost)),
        grace=timeouts.when_watching(view, timeouts.REACTION),
        unless=(Cause(subscription.key, LOOP_FAULTS),),
    )


def _awaited_plan(view: View, subscription: Subscription) -> _Missing | None:
    plan, keys = subscription.plan, subscription.csv_keys
    up_to_date = subscription.installed_csv and subscription.current_csv in ("", subscription.installed_csv)
    if plan is None or up_to_date or view.find(plan.key) or (keys and view.find(keys[-1])):
        return None
    if subscription.raised("InstallPlanMissing"):
        return _Missing(plan, timeouts.when_watching(view, timeouts.REACTION))
    return _Missing(plan, timeouts.REACTION) if view.absent(plan.key) else None


def _reports_missing_csv(subscription: Subscription, plan: InstallPlan | None) -> bool:
    """OLM goes back to UpgradePending, with nothing to upgrade to, only when it cannot find the CSV."""
    busy = plan.phase != "Complete" if plan else subscription.raised("InstallPlanPending")
    idle = subscription.installed_csv == subscription.current_csv and not busy
    return idle and subscription.state == "UpgradePending"


def _csv(view: View, namespace: OperatorNamespace, subscription: Subscription) -> _Missing | None:
    keys, plan = subscription.csv_keys, namespace.plan_of(subscription)
    if not keys or not (
        view.absent(keys[-1]) or (view.find(keys[-1]) is None and _reports_missing_csv(subscription, plan))
    ):
        return None
    gone, was_installed = Ref(keys[-1]), keys[-1].name == subscription.installed_csv
    if was_installed and gone.key.name in namespace.successors:
        return None
    if plan is None:
        definite = was_installed or (view.absent(keys[0]) and len(keys) > 1)
        return _Missing(gone, timeouts.when_watching(view, timeouts.REACTION)) if definite else None
    if plan.phase == "Complete":
        return _Missing(gone, timeouts.when_watching(view, timeouts.REACTION))
    # A plan can stay Installing long after it has made its CSV.
    return _Missing(gone, timeouts.STEP) if was_installed and plan.phase != "Failed" else None
