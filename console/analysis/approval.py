"""One Manual Subscription makes every plan in its namespace Manual."""

from collections.abc import Collection

from console.analysis.catalogs import followed_channel
from console.analysis.namespaces import OperatorNamespace
from console.analysis.pending import is_unapproved
from console.analysis.plans import CurrentPlan
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.state.view import View


def manual_neighbours(namespace: OperatorNamespace, subscription: Subscription) -> list[str]:
    return [other.name for other in namespace.subscriptions.values() if other.manual and other is not subscription]


def awaits_approval(current: CurrentPlan) -> bool:
    """A Subscription can keep the condition long after its plan was approved, so the plan's word wins."""
    if current.plan:
        return is_unapproved(current.plan)
    return any(map(_reports_pending_approval, current.subscriptions))


def _reports_pending_approval(subscription: Subscription) -> bool:
    pending = subscription.raised("InstallPlanPending")
    arrived = subscription.installed_csv and subscription.installed_csv == subscription.current_csv
    gone = subscription.raised("InstallPlanMissing")
    return pending is not None and pending.reason == "RequiresApproval" and not arrived and not gone


def released_by(view: View, namespace: str, leaving: Collection[Key]) -> list[Subscription]:
    """The Automatic Subscriptions that only these hold back, and that may have something to install."""
    subscriptions = view.all(Subscription, namespace)
    staying = [other for other in subscriptions if other.key not in leaving and not other.deleting]
    if any(other.manual for other in staying) or not any(other.manual for other in subscriptions):
        return []

    def is_at_head(subscription: Subscription) -> bool:
        channel = followed_channel(view, subscription)
        return channel is not None and subscription.current_csv == subscription.installed_csv == channel.head

    return [other for other in staying if not is_at_head(other)]
