"""One Manual Subscription makes every plan in its namespace Manual."""

from console.analysis.namespaces import OperatorNamespace
from console.analysis.pending import is_unapproved
from console.analysis.plans import CurrentPlan
from console.model.subscription import Subscription


def manual_neighbours(namespace: OperatorNamespace, subscription: Subscription) -> list[str]:
    return [other.name for other in namespace.subscriptions.values() if other.manual and other is not subscription]


def awaits_approval(current: CurrentPlan) -> bool:
    """A Subscription can keep the condition long after its plan was approved, so the plan's word wins."""
    if current.plan:
        return is_unapproved(current.plan)
    return any(map(_says_it_waits, current.subscriptions))


def _says_it_waits(subscription: Subscription) -> bool:
    pending = subscription.raised("InstallPlanPending")
    arrived = subscription.installed_csv and subscription.installed_csv == subscription.current_csv
    gone = subscription.raised("InstallPlanMissing")
    return pending is not None and pending.reason == "RequiresApproval" and not arrived and not gone
