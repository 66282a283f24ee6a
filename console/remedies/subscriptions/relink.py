from console.analysis.packages import relink_obstacle
from console.model.csv import Csv
from console.model.subscription import Subscription
from console.remedies.conditions import Equals, Raised
from console.remedies.parts.lookups import existing
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Step, Wait
from console.remedies.steps.link import Relink

# In a normal install, OLM names the CSV within seconds. Until this has passed it may be about to.
UNLINKED_FOR = 30.0


@remedy(
    "relink",
    title="Point the Subscription at the CSV that is installed",
    changes="Sets `installedCSV` and `currentCSV` in the Subscription's status. Nothing is deleted or restarted.",
    permissions=("get, list subscriptions and clusterserviceversions", "patch subscriptions/status"),
)
def relink(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.object.key)
    csv = existing(view, Csv, case.finding.facts.csv)
    neighbours = view.all(Subscription, subscription.namespace)
    if obstacle := relink_obstacle(subscription, csv, neighbours, view.all(Csv, csv.namespace)):
        raise Refused(f"A relink is not safe: {obstacle}.", "A dance reinstalls the operator instead.")
    fields = ("installedCSV", "currentCSV")
    steps: list[Step] = []
    if view.live and (early := (subscription.meta.created or 0) + UNLINKED_FOR - view.now) > 0:
        empty = tuple(Equals(subscription.ref, ("status", field), ("",)) for field in fields)
        steps.append(Wait(empty, timeout=0, hold=early, why="the new Subscription to stay unlinked for 30 s"))
    why = "With these set, the resolver takes the CSV for the Subscription's own."
    steps += (
        Relink(subscription.namespace, {subscription.name: csv.name}, {subscription.name: subscription.uid}, why=why),
        Wait((Raised(subscription.ref, "ResolutionFailed", True),), 10, optional=True, why="OLM to resolve again"),
    )
    upgrade = f"Approval is Automatic: if its channel has a version after {csv.version}, OLM upgrades to it next."
    return Plan(
        summary=f"Link Subscription {subscription.name} to {csv.name}. Nothing is deleted, and no pod restarts.",
        steps=tuple(steps),
        premises=(Equals(csv.ref, ("status", "phase"), ("Succeeded",)),),
        checked=(f"{csv.name} is an original of package {subscription.package}, Succeeded, and claimed by no one.",),
        warnings=() if any(subscription.manual for subscription in neighbours) else (upgrade,),
        irreversible=() if subscription.manual else ("An upgrade that OLM makes once the link is back.",),
    )
