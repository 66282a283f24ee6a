from collections.abc import Iterator

from console.analysis.approval import awaits_approval, manual_neighbours
from console.analysis.namespaces import OperatorNamespace
from console.analysis.plans import CurrentPlan, current_plans
from console.analysis.wording import lines
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.text import listing
from console.state.view import View


@check(
    codes.APPROVAL_PENDING,
    severity=Severity.INFO,
    title="An InstallPlan is waiting for approval",
    meaning="Nothing is broken: OLM installs nothing until someone approves the plan. One Manual Subscription makes "
    "every plan in its namespace Manual, and one plan can carry the upgrades of several operators.",
    not_when="The plan was approved or superseded, whatever the Subscription's old condition says.",
    fix="Read what the plan installs, and approve it (approve-plan). To keep an operator Automatic, give the "
    "Manual one a namespace of its own.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN),
    scope=NAMESPACES,
)
def approval_pending(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for current in filter(awaits_approval, current_plans(view, namespace)):
        pending = current.subscriptions[0].raised("InstallPlanPending") if current.subscriptions else None
        inherited = _inherited(current)
        yield Symptom(
            current.subject,
            f"The install of {current.concerns} is waiting for {current.name} to be approved{inherited}.",
            evidence=lines(
                *_changes(current),
                not current.plan and "The plan was not read, and may install more than this.",
            ),
            related=current.related,
            facts=current.facts,
            remedies=("approve-plan",),
            badge="approve?",
            since=current.plan.meta.created if current.plan else pending.since if pending else None,
            unless=() if current.plan else (Cause(current.subject.key, (codes.SUBSCRIPTION_STALLED,)),),
        )


def _inherited(current: CurrentPlan) -> str:
    if not current.subscriptions or current.subscriptions[0].manual:
        return ""
    if neighbours := manual_neighbours(current.namespace, current.subscriptions[0]):
        return f", because it inherits Manual approval from Subscription {listing(neighbours)}"
    return ", though its Subscription is Automatic: a plan inherits Manual from any in the namespace"


def _changes(current: CurrentPlan) -> Iterator[str]:
    for name in current.csv_names:
        claim = current.namespace.claims.get(name)
        old = claim.installed_csv if claim else ""
        yield f"It upgrades {old} to {name}." if old not in ("", name) else f"It installs {name}."
    steps = current.plan.steps if current.plan else ()
    if crds := [step.name for step in steps if step.kind == kinds.CRD]:
        yield f"It creates or updates the CRDs {listing(crds)}."
