"""An InstallPlan is approved only while a preview made just now has no objection that the user has not accepted."""

from console.engine.guards.guard import GuardedStep, guard
from console.engine.objections import objections_to, preview_of
from console.engine.refusal import Refused
from console.engine.steps import Patch, TrimPlan
from console.model.commands import olmconsole
from console.model.fields import Fields
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.preview.result import OperatorPreview
from console.session.fresh import FreshView


@guard(Patch)
def preview_has_no_objection(step: Patch, at: GuardedStep) -> None:
    plan = at.view.get(InstallPlan, step.target.key) if step.approves else None
    if plan is None or plan.approved or plan.uid != step.target.uid:
        return
    trimmed = {csv for trim in at.earlier(TrimPlan) for csv in trim.removed}
    named = Fields(step.changes).at("spec").texts("clusterServiceVersionNames")
    operators = [
        operator
        for operator in at.view.once(preview_of, plan.key).operators
        if operator.new_csv not in trimmed and operator.new_csv in (named or [operator.new_csv])
    ]
    _refuse_if_stale(plan, operators, at.view)
    written = {target.key for other in at.progress.steps.values() if (target := other.subject())}
    for objection in objections_to(plan, operators, at.view):
        if objection.id not in at.progress.plan.accepted and objection.workaround_on not in written:
            raise Refused(objection.cause, objection.instead, *objection.commands)


def _refuse_if_stale(plan: InstallPlan, operators: list[OperatorPreview], view: FreshView) -> None:
    """OLM never withdraws a plan, and runs an old one as readily as the newest."""
    subscriptions = view.all(Subscription, plan.namespace)
    # With its CSV gone, a Subscription can wait for the one that it names as installed.
    awaited = {
        found.current_csv
        for found in subscriptions
        if found.csv_keys and (found.current_csv != found.installed_csv or view.absent(found.csv_keys[0]))
    }
    of_subscriptions = [operator for operator in operators if operator.subscription or operator.old_csv]
    if stale := [operator.new_csv for operator in of_subscriptions or operators if operator.new_csv not in awaited]:
        raise Refused(
            f"InstallPlan {plan.name} is out of date. It would install {listing(stale)}, which no Subscription "
            "is waiting for.",
            "To see the pending upgrades, run:",
            olmconsole("list", "-n", plan.namespace),
        )
