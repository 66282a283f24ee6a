from console.analysis.catalogs import followed_channel
from console.analysis.packages import is_of_package
from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Step
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.operations.lookups import CHECK_AGAIN, csvs_of, existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import NEW_PLAN_RESETS, forget_plan, needs_approval, wait_for_field, what_follows
from console.session.fresh import FreshView


@remedy(
    "clear-reference",
    title="Clear the reference to the missing CSV, so that OLM resolves again",
    changes="Removes the missing CSV and the old InstallPlan from the Subscription's status. If the installed CSV is "
    "the one that is missing, sets `startingCSV` to it during the reinstall, so that no version is skipped.",
    fixes=(codes.SUBSCRIPTION_STALLED,),
    permissions=(requires("patch", kinds.SUBSCRIPTION), requires("patch", kinds.SUBSCRIPTION, status=True)),
)
def clear_reference(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.object.key)
    present = csvs_of(view, subscription)
    gone = [key for key in subscription.csv_keys if key not in {csv.key for csv in present}]
    plan = view.get(InstallPlan, subscription.plan.key) if subscription.plan else None
    if not gone:
        raise Refused(f"The CSV that Subscription {subscription.name} refers to exists now.", *CHECK_AGAIN)
    if plan and plan.phase in ("RequiresApproval", "Planning"):
        raise Refused(
            f"Subscription {subscription.name} is waiting for InstallPlan {plan.name}, which is in phase {plan.phase}.",
            *CHECK_AGAIN,
        )

    lost = "" if present else subscription.installed_csv
    strays = [csv for csv in view.all(Csv, subscription.namespace) if is_of_package(csv, subscription.package)]
    warnings = [
        (
            f"{csv.name} belongs to the same package. After this fix, link Subscription {subscription.name} to it "
            "with the remedy relink."
        )
        for csv in ([] if present else strays)
    ]
    pin = lost if lost and not strays and _is_offered(view, subscription, lost) else ""
    questions = (
        [f"The catalog no longer has {lost}. Install another version instead?"] if lost and not (pin or strays) else []
    )

    steps: list[Step] = [*forget_plan(view, subscription)]
    manual = needs_approval(view, subscription.namespace)
    if manual or present:
        steps.append(wait_for_field(subscription, "currentCSV", why="OLM to resolve the Subscription"))
    elif not strays:
        steps.append(wait_for_field(subscription, "installedCSV", why="OLM to install the operator"))
    if pin and pin != subscription.starting_csv:
        why = "Otherwise OLM would install the latest version in the channel and skip the upgrades in between."
        steps.insert(0, Patch.of(view.document_of(subscription), {"spec": {"startingCSV": pin}}, why))
        if not manual:
            unpin = {"spec": {"startingCSV": subscription.starting_csv or None}}
            steps.append(
                Patch(subscription.ref, unpin, {"spec": {"startingCSV": pin}}, why="Restores the original startingCSV.")
            )
    return Plan(
        summary=f"Stop Subscription {subscription.name} from waiting for {gone[-1].name}, which nothing will create. "
        f"OLM then creates a new InstallPlan{f' for {pin}' if pin else ''}. "
        f"{what_follows(view, subscription.namespace)}",
        steps=tuple(steps),
        premises=tuple(Gone(Ref(key)) for key in gone),
        warnings=(*warnings, *([NEW_PLAN_RESETS] if pin else [])),
        questions=tuple(questions),
        irreversible=("Undo does not remove what OLM installs after this change.",),
    )


def _is_offered(view: FreshView, subscription: Subscription, csv: str) -> bool:
    """Return whether the channel has the CSV.

    If that is unknown, say yes: a pin that fails is safer than a skipped version.
    """
    channel = followed_channel(view.partial, subscription)
    return not channel or not channel.entries or csv in channel.entries
