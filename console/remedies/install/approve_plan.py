from console.analysis.pending import is_unapproved
from console.engine.refusal import Refused
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.goals import ApproveGoal
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.upgrade.approval import APPROVED_FOR
from console.remedies.remedy import Case, remedy


@remedy(
    "approve-plan",
    title="Approve the InstallPlan",
    changes="Does what `olmconsole approve` does: previews that one InstallPlan, approves it, and waits until its "
    "operators stay healthy. `--choose PLAN` approves that plan or nothing. It is required once a plan has been "
    "approved under the same finding id, so that one command never approves two versions.",
    permissions=("patch installplans", "get configmaps in the catalog's namespace"),
)
def approve_plan(case: Case) -> ApproveGoal:
    plan = existing(case.view, InstallPlan, case.finding.facts.plan)
    if case.choice not in ("", plan.name):
        raise Refused(f"You named {case.choice}, and the plan that waits now is {plan.name}.", *CHECK_AGAIN)
    if not is_unapproved(plan):
        raise Refused(f"{plan.key} does not wait for approval: it is {plan.phase or 'new'}.", *CHECK_AGAIN)
    # A finding's id outlives its plan, and the next version's plan waits under it at once.
    if case.view.partial.all(InstallPlan, plan.namespace, **{APPROVED_FOR: case.finding.id}):
        question = f"An earlier plan was approved under {case.finding.id}. Which plan is meant now?"
        case.choose(question, {plan.name: f"installs {listing(plan.csv_names)}"})
    return ApproveGoal(plan.key, finding=case.finding.id)
