from collections.abc import Iterable, Iterator, Sequence

from console.engine import shell
from console.engine.conditions import Equals
from console.engine.documents import diff_lines
from console.engine.steps.link import Relink
from console.engine.steps.step import Applied, Step
from console.model.cluster import Cluster
from console.model.fields import Json
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing


class Replan(Relink, frozen=True, kw_only=True, tag="replan"):
    """Have OLM make a new InstallPlan for Subscriptions whose old one will never install what they wait for.

    OLM plans only for a Subscription whose `currentCSV` changes, so that goes back to the installed CSV. The reference
    to the old plan stays: without one, OLM would fall back on the plan that `olm.generated-by` names.
    """

    old_plans: tuple[str, ...]  # Their UIDs.

    def holds(self, subscription: Subscription, csv: str, cluster: Cluster) -> bool:
        on_old_plan = subscription.plan is not None and subscription.plan.uid in self.old_plans
        return not on_old_plan or subscription.installed_csv != csv or subscription.current_csv == csv

    def status(self, csv: str, now: str) -> Json:
        return {"status": {"currentCSV": csv or None, "state": None, "lastUpdated": now}}

    def inverse(self, applied: Applied) -> Iterator[Step]:
        """None is needed: OLM has put a new plan in place of the old."""
        yield from ()

    def describe(self) -> str:
        return f"Make OLM create a new InstallPlan for {listing(self.csvs)}"

    def diff(self) -> list[str]:
        return diff_lines({}, {name: {"status": {"currentCSV": csv}} for name, csv in self.csvs.items()})

    def kubectl(self) -> str:
        changes = ((target, {"status": {"currentCSV": csv or None, "state": None}}) for target, csv in self.links())
        return "\n".join(
            shell.only_if(
                Equals(target, ("status", "installPlanRef", "uid"), self.old_plans).kubectl(),
                shell.patch(target.key, change, status=True),
            )
            for target, change in changes
        )


def replanning(subscriptions: Iterable[Subscription], plans: Sequence[Ref]) -> list[Step]:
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
    why = "Otherwise the Subscription would wait for the old InstallPlan forever."
    return [Replan(waiting[0].namespace, csvs, uids, old_plans=old_plans, why=why)]
