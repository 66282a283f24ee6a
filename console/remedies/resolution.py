"""Steering how OLM resolves a Subscription, through its status."""

from console.engine.conditions import Equals, Raised
from console.engine.steps import Patch, Wait
from console.model import names
from console.model.subscription import Subscription
from console.operations.lookups import csvs_of
from console.session.fresh import FreshView

NEW_PLAN_RESETS = (
    "A new InstallPlan resets the bundle's ConfigMaps and Secrets, and the pull secrets of its ServiceAccount."
)


def forget_plan(view: FreshView, subscription: Subscription, without: str = "") -> list[Patch]:
    """Return the steps that leave only an existing CSV in the status.

    OLM does not resolve a Subscription that waits for an InstallPlan.
    """
    document = view.document_of(subscription)
    present = {csv.name for csv in csvs_of(view, subscription)} - {without}
    kept = next((name for name in (subscription.current_csv, subscription.installed_csv) if name in present), None)
    status = {"installedCSV": kept, "currentCSV": kept, "installPlanRef": None, "installplan": None, "state": None}
    steps = [
        Patch.of(
            document, {"status": status}, "Once the Subscription has no InstallPlan to wait for, OLM resolves it again."
        )
    ]
    if subscription.generated_by:
        why = "While this annotation names the old InstallPlan, OLM keeps linking the Subscription to it."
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
        return "Approval is Manual in this namespace, so you will need to approve the next InstallPlan."
    return "Approval is Automatic, so OLM will then install the operator and any available upgrades."
