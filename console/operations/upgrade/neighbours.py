"""OLM makes one plan for a whole namespace. Upgrading one operator alone means taking the others out of it."""

from console.engine.refusal import Refused
from console.engine.steps import Step, TrimPlan
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.olm.bundle import Bundle, as_it_runs, depends_on
from console.preview.bundle import read_bundle
from console.preview.result import OperatorPreview, Preview
from console.session.fresh import FreshView


def neighbours_in(preview: Preview, subscription: Subscription) -> list[OperatorPreview]:
    """Return the other operators that the InstallPlan upgrades. A new dependency does not count."""
    return [
        operator
        for operator in preview.operators
        if operator.new_csv != subscription.current_csv and (operator.subscription or operator.old_csv)
    ]


def holding_back(plan: InstallPlan, preview: Preview) -> Step:
    """Return the step that removes the other operators from the InstallPlan."""
    held = [neighbour.new_csv for neighbour in preview.held_back]
    return TrimPlan.of(plan, held, "OLM installs only the steps that are listed in the InstallPlan's status.")


def require_independent(view: FreshView, plan: InstallPlan, preview: Preview) -> None:
    """Refuse unless the operators are independent, because a part of OLM's solution is then certain to be valid."""
    held = [neighbour.new_csv for neighbour in preview.held_back]
    if obstacle := _obstacle(view, plan, preview):
        raise Refused(
            f"InstallPlan {plan.name} also installs {listing(held)}, which cannot be held back because {obstacle}.",
            "To upgrade them separately, reinstall one of them in its own namespace. To upgrade them together, run:",
            olmconsole("approve", plan.name, "-n", plan.namespace),
        )


def _obstacle(view: FreshView, plan: InstallPlan, preview: Preview) -> str:
    if len(preview.operators) > 1:
        return "the InstallPlan adds a new dependency that either operator may need"

    def versions(operator: OperatorPreview) -> list[Bundle]:
        old = view.get(Csv, Key(Csv.KIND, plan.namespace, operator.old_csv)) if operator.old_csv else None
        new = read_bundle(view.document_of(plan), operator.new_csv, view.dynamic).csv.record
        return [as_it_runs(csv) for csv in (new, old) if csv]

    try:
        ours = [csv for operator in preview.operators for csv in versions(operator)]
        theirs = [csv for neighbour in preview.held_back for csv in versions(neighbour)]
    except CannotProceed as error:
        return f"it is not known whether the operators depend on each other. {error.message.rstrip('.')}"
    pairs = ((one, other) for our in ours for their in theirs for one, other in ((our, their), (their, our)))
    return next((f"{one.name} depends on {other.name}" for one, other in pairs if depends_on(one, other)), "")
