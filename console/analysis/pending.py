"""The plan that is to bring a Subscription its next CSV."""

from console.model.subscription import InstallPlan, Subscription
from console.state.view import View


def pending_plan(view: View, subscription: Subscription) -> InstallPlan | None:
    """Not yet complete. Every Subscription of a namespace may point at a plan that carries only a neighbour."""
    plan = view.get(InstallPlan, subscription.plan.key) if subscription.plan else None
    return plan if plan and plan.phase != "Complete" and subscription.current_csv in plan.csv_names else None


def is_unapproved(plan: InstallPlan) -> bool:
    return plan.phase == "RequiresApproval" and not plan.approved


def unapproved_plan(view: View, subscription: Subscription) -> InstallPlan | None:
    plan = pending_plan(view, subscription)
    return plan if plan and is_unapproved(plan) else None
