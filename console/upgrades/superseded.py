"""Plans that wait for approval and have been overtaken. Approved later, one would install an old version again."""

from collections.abc import Iterable, Sequence

from console.model.subscription import InstallPlan, Subscription
from console.remedies.steps import Delete, Step
from console.remedies.steps.replan import Replan
from console.session.fresh import FreshView


def superseded_by(view: FreshView, plan: InstallPlan, csvs: Iterable[str]) -> list[InstallPlan]:
    """The other waiting plans that would install one of these CSVs."""
    installs = set(csvs)
    others = (other for other in view.all(InstallPlan, plan.namespace) if other.key != plan.key and not other.approved)
    return [other for other in others if other.phase == "RequiresApproval" and installs.intersection(other.csv_names)]


def deletions(view: FreshView, plans: Iterable[InstallPlan]) -> list[Step]:
    why = "It is out of date. Approved later, it would install the wrong version."
    return [Delete(view.document_of(plan), if_present=True, restorable=False, why=why) for plan in plans]


def replanning(subscriptions: Iterable[Subscription], plans: Sequence[InstallPlan]) -> list[Step]:
    """For those of the Subscriptions that wait for one of the plans."""
    old_plans = tuple(plan.uid for plan in plans)
    waiting = [
        subscription
        for subscription in subscriptions
        if subscription.plan and subscription.plan.uid in old_plans
        if subscription.current_csv != subscription.installed_csv
    ]
    if not waiting:
        return []
    csvs = {subscription.name: subscription.installed_csv for subscription in waiting}
    uids = {subscription.name: subscription.uid for subscription in waiting}
    why = "Otherwise it would wait for the old plan for ever."
    return [Replan(waiting[0].namespace, csvs, uids, old_plans=old_plans, why=why)]
