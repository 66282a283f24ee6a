"""Steering how OLM resolves a Subscription, through its status."""

from console.engine.conditions import Equals, Raised
from console.engine.steps import Patch, Wait
from console.model import names
from console.model.subscription import Subscription
from console.operations.lookups import csvs_of
from console.session.fresh import FreshView

NEW_PLAN_RESETS = "A new plan resets the bundle's ConfigMaps and Secrets, and the ServiceAccount's pull secrets."


def forget_plan(view: FreshView, subscription: Subscription, without: str = "") -> list[Patch]:
    """OLM resolves nothing for a Subscription that waits for a plan. Leave it only the CSV that exists."""
    document = view.document_of(subscription)
    present = {csv.name for csv in csvs_of(view, subscription)} - {without}
    kept = next((name for name in (subscription.current_csv, subscription.installed_csv) if name in present), None)
    status = {"installedCSV": kept, "currentCSV": kept, "installPlanRef": None, "installplan": None, "state": None}
    steps = [Patch.of(document, {"status": status}, "With no plan to wait for, OLM resolves the Subscription again.")]
    if subscription.generated_by:
        why = "While this annotation names the old plan, OLM points the Subscription back at it."
        steps.insert(0, Patch.of(document, {"metadata": {"annotations": {names.GENERATED_BY: None}}}, why))
    return steps


def wait_for_field(subscription: Subscription, field: str, why: str) -> Wait:
    """Until OLM has filled in this field of the status."""
    filled = Equals(subscription.ref, ("status", field), ("",), negated=True)
    return Wait((filled,), 180, fails_if=(Raised(subscription.ref, "ResolutionFailed"),), why=why)


def needs_approval(view: FreshView, namespace: str) -> bool:
    """One Manual Subscription makes every plan in its namespace Manual."""
    return any(subscription.manual for subscription in view.as_collected.all(Subscription, namespace))


def what_follows(view: FreshView, namespace: str) -> str:
    if needs_approval(view, namespace):
        return "Approval is Manual here: the plan that OLM makes next waits for you (approve-plan)."
    return "Approval is Automatic: OLM installs what it resolves, upgrades included, without asking."
