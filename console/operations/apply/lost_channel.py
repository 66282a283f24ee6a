"""Points a Subscription at its manifest's channel and catalog, when the catalog no longer has those that it names."""

from console.engine.plan import Plan
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps import Patch
from console.model.fields import Fields
from console.model.subscription import Subscription
from console.operations.apply.subscription import APPROVAL, SOURCE_FIELDS, describe_changes, noting_hold, spec_changes
from console.operations.decision import SoFar
from console.operations.goals import ApplyGoal
from console.operations.reverts import revert_warnings
from console.session.fresh import FreshView


def plan_source(goal: ApplyGoal, subscription: Subscription, view: FreshView, so_far: SoFar) -> Plan:
    """It does not wait for the namespace to resolve, because another Subscription there may have the same fault."""
    document = view.document_of(subscription)
    wanted = {name: value for name, value in Fields(goal.manifest).at("spec").raw.items() if name in SOURCE_FIELDS}
    if not (changes := spec_changes(subscription, document, wanted)):
        raise NothingToDo("")
    if so_far.plans:
        raise Refused(
            f"Something has reverted the change to the channel or catalog of {goal.subject}.",
            "Commit the manifest to the repository that the Subscription is applied from, and then run apply again.",
        )
    if not subscription.manual:
        changes[APPROVAL] = "Manual"  # Or OLM would upgrade at once, with no health gate.
    summary = f"{'. '.join(describe_changes(changes))}."
    step = Patch.of(document, {"spec": changes}, "OLM cannot resolve the namespace until this is changed.")
    steps = (*noting_hold(goal, document, changes), step)
    return Plan(summary=summary, steps=steps, warnings=revert_warnings(view, subscription), stage="preparation")
