"""Steering how OLM resolves a Subscription, through its status."""

from msgspec import structs

from console.model import names
from console.model.clock import format_time
from console.model.fields import Json
from console.model.subscription import Subscription
from console.remedies.conditions import Equals
from console.remedies.parts.lookups import csvs_of
from console.remedies.reads import Reads
from console.remedies.steps import Patch, Step, Wait

_LATE_SYNC = 3.0


def forget_plan(read: Reads, subscription: Subscription) -> list[Patch]:
    """OLM resolves nothing for a Subscription that waits for a plan. Leave it only the CSV that exists."""
    document = read.document_of(subscription)
    present = {csv.name for csv in csvs_of(read, subscription)}
    kept = next((name for name in (subscription.current_csv, subscription.installed_csv) if name in present), None)
    status = {"installedCSV": kept, "currentCSV": kept, "installPlanRef": None, "installplan": None, "state": None}
    steps = [Patch.of(document, {"status": status}, "With no plan to wait for, OLM resolves the Subscription again.")]
    if subscription.generated_by:
        why = "While this annotation names the old plan, OLM points the Subscription back at it."
        steps.insert(0, Patch.of(document, {"metadata": {"annotations": {names.GENERATED_BY: None}}}, why))
    return steps


def wait_for_field(subscription: Subscription, *path: str, why: str) -> Wait:
    """Until OLM has filled in this field of the status."""
    return Wait((Equals(subscription.ref, ("status", *path), ("",), negated=True),), 180, why=why)


def needs_approval(read: Reads, namespace: str) -> bool:
    """One Manual Subscription makes every plan in its namespace Manual."""
    return any(each.manual for each in read.all(Subscription, namespace))


def what_follows(read: Reads, namespace: str) -> str:
    if needs_approval(read, namespace):
        return "Approval is Manual here: the plan that OLM makes next waits for you (approve-plan)."
    return "Approval is Automatic: OLM installs what it resolves, upgrades included, without asking."


def linked_status(csv: str, subscription: Subscription | None, now: float) -> Json:
    """OLM's schema refuses a status without `lastUpdated`, which a new Subscription does not have yet."""
    dated = {} if subscription and subscription.updated else {"lastUpdated": format_time(now)}
    return {"installedCSV": csv, "currentCSV": csv, **dated}


def linking(link: Patch) -> tuple[Step, ...]:
    """OLM writes a status whole, so a sync that began before the link wipes it out. The next sync sees it."""
    linked = (Equals(link.target, ("status", "installedCSV"), ("",), True),)
    settled = Wait(linked, 0, optional=True, hold=_LATE_SYNC, why="a late sync to leave the link alone")
    again = structs.replace(link, unless=linked, why="Only if OLM has written over the link.")
    return link, settled, again, Wait(linked, 0, hold=_LATE_SYNC, why="the link to last")
