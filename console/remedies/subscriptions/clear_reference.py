from console.analysis.catalogs import followed_channel
from console.analysis.packages import is_of_package
from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Step
from console.model.csv import Csv
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.operations.lookups import CHECK_AGAIN, csvs_of, existing
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import NEW_PLAN_RESETS, forget_plan, needs_approval, wait_for_field, what_follows
from console.session.fresh import FreshView


@remedy(
    "clear-reference",
    title="Clear the reference to what is gone, so that OLM resolves again",
    changes="Removes the missing CSV and the old plan from the Subscription's status. If the installed CSV is what is "
    "gone, `startingCSV` is set to it for the reinstall, so that no version is skipped.",
    permissions=("patch subscriptions and their status", "list packagemanifests"),
)
def clear_reference(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.object.key)
    present = csvs_of(view, subscription)
    gone = [key for key in subscription.csv_keys if key not in {csv.key for csv in present}]
    plan = view.get(InstallPlan, subscription.plan.key) if subscription.plan else None
    if not gone:
        raise Refused(f"The CSV that {subscription.name} points at exists by now.", *CHECK_AGAIN)
    if plan and plan.phase in ("RequiresApproval", "Planning"):
        raise Refused(f"{subscription.name} waits for {plan.name}, which is {plan.phase}.", *CHECK_AGAIN)

    lost = "" if present else subscription.installed_csv
    strays = [csv for csv in view.all(Csv, subscription.namespace) if is_of_package(csv, subscription.package)]
    warnings = [
        f"{csv.name} is of the same package. Afterwards {subscription.name} must be linked to it (relink)."
        for csv in ([] if present else strays)
    ]
    pin = lost if lost and not strays and _is_offered(view, subscription, lost) else ""
    questions = (
        [f"The catalog no longer has {lost}. Install another version in its place?"]
        if lost and not (pin or strays)
        else []
    )

    steps: list[Step] = [*forget_plan(view, subscription)]
    manual = needs_approval(view, subscription.namespace)
    if manual or present:
        steps.append(wait_for_field(subscription, "currentCSV", why="OLM to resolve the Subscription"))
    elif not strays:
        steps.append(wait_for_field(subscription, "installedCSV", why="OLM to install the operator"))
    if pin and pin != subscription.starting_csv:
        why = "Without it, OLM would install the channel's head and skip the upgrades between."
        steps.insert(0, Patch.of(view.document_of(subscription), {"spec": {"startingCSV": pin}}, why))
        if not manual:
            unpin = {"spec": {"startingCSV": subscription.starting_csv or None}}
            steps.append(Patch(subscription.ref, unpin, {"spec": {"startingCSV": pin}}, why="The spec is as it was."))
    return Plan(
        summary=f"{subscription.name} stops waiting for {gone[-1].name}, which nothing will create, and OLM makes a "
        f"new plan{f' for {pin}' if pin else ''}. {what_follows(view, subscription.namespace)}",
        steps=tuple(steps),
        premises=tuple(Gone(Ref(key)) for key in gone),
        warnings=(*warnings, *([NEW_PLAN_RESETS] if pin else [])),
        questions=tuple(questions),
        irreversible=("What OLM installs next: it has no rollback.",),
    )


def _is_offered(view: FreshView, subscription: Subscription, csv: str) -> bool:
    """Where the catalog does not tell, a pin that fails is safer than a version that jumps."""
    channel = followed_channel(view.partial, subscription)
    return not channel or not channel.entries or csv in channel.entries
