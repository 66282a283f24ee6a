from collections.abc import Iterator

from console.analysis.approval import awaits_approval, manual_neighbours
from console.analysis.namespaces import OperatorNamespace
from console.analysis.plans import CurrentPlan, current_plans
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.prediction import Prediction
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View


@check(
    codes.APPROVAL_PENDING,
    severity=Severity.INFO,
    title="An InstallPlan is waiting for approval",
    meaning="Nothing is broken. OLM installs nothing until someone approves the InstallPlan. One Manual Subscription "
    "makes every InstallPlan in its namespace Manual, and a plan stays Manual if the Subscription is later changed to "
    "Automatic. One InstallPlan can contain the upgrades of several operators.",
    not_when="The plan was approved or superseded, whatever the Subscription's old condition says.",
    fix="Read what the plan installs, and approve it (approve-plan). To keep an operator Automatic, give the "
    "Manual one a namespace of its own.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
)
def approval_pending(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current in filter(awaits_approval, current_plans(view, namespace)):
        pending = current.subscriptions[0].raised("InstallPlanPending") if current.subscriptions else None
        pinned = [subscription for subscription in current.subscriptions if _is_pinned(view, subscription)]
        why_manual = _why_manual(view, current)
        yield Symptom(
            current.subject,
            f"Subscription {pinned[0].name} is pinned at {pinned[0].starting_csv}, and {current.name} would install "
            f"{current.concerns}."
            if pinned and len(pinned) >= len(current.csv_names)
            else f"The install of {current.concerns} is waiting for {current.name} to be approved.{why_manual}",
            evidence=lines(
                *_changes(view, current),
                not current.plan and "The InstallPlan was not read, and may install more than this.",
            ),
            related=current.related,
            facts=current.facts,
            remedies=() if _will_fail(view, current) else ("approve-plan",),
            advice=f"Manual approval and startingCSV hold {listing(found.name for found in pinned)} back. "
            "If that is intended, do not approve the InstallPlan."
            if pinned
            else "",
            badge="pinned" if pinned else "approve?",
            since=current.plan.meta.created if current.plan else pending.since if pending else None,
            causes=(Cause(current.subject.key, (codes.SUBSCRIPTION_STALLED,)),),
            unless=(Cause(current.subject.key, (codes.SUBSCRIPTION_STALLED,)),) if not current.plan else (),
        )


def _will_fail(view: View, current: CurrentPlan) -> bool:
    plan = current.plan
    prediction = view.get(Prediction, plan.key._replace(kind=Prediction.KIND)) if plan else None
    return bool(plan and prediction and prediction.uid == plan.uid and prediction.failures)


def _is_pinned(view: View, subscription: Subscription) -> bool:
    held = subscription.manual and subscription.installed_csv not in ("", subscription.current_csv)
    return (
        held and subscription.installed_csv == subscription.starting_csv and not view.absent(subscription.csv_keys[0])
    )


def _why_manual(view: View, current: CurrentPlan) -> str:
    """Returns sentences that explain why an Automatic Subscription has a Manual plan."""
    if not current.subscriptions or current.subscriptions[0].manual:
        return ""
    name = current.subscriptions[0].name
    if others := listing(manual_neighbours(current.namespace, current.subscriptions[0])):
        return f" Subscription {name} is Automatic, but it inherits Manual approval from Subscription {others}."
    if not view.is_complete(kinds.SUBSCRIPTION, current.namespace.name):
        return (
            f" Subscription {name} is Automatic. Either it was Manual when OLM created the InstallPlan, or another "
            "Subscription in the namespace, which was not read, is Manual."
        )
    owners = (owner.key for owner in current.plan.meta.owners) if current.plan else ()
    shared = len(current.namespace.subscriptions) > 1 or any(key.name != name for key in owners)
    return (
        f" Subscription {name} is Automatic now, but OLM created the InstallPlan while "
        f"{'a Subscription in the namespace' if shared else 'it'} was Manual, and does not change an existing plan."
    )


def _changes(view: View, current: CurrentPlan) -> Iterator[str]:
    for name in current.csv_names:
        claim = current.namespace.claims.get(name)
        old = claim.installed_csv if claim and not view.absent(claim.csv_keys[0]) else ""
        yield f"It upgrades {old} to {name}." if old not in ("", name) else f"It installs {name}."
    steps = current.plan.steps if current.plan else ()
    if crds := [step.name for step in steps if step.kind == kinds.CRD]:
        yield f"It creates or updates the CRDs {listing(crds)}."
