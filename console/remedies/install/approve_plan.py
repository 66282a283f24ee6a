from console.analysis.pending import is_unapproved
from console.engine.refusal import Refused
from console.model import codes, kinds
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.goals import ApproveGoal
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.upgrade.approval import APPROVED_FOR
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_WORKAROUND = "only to work around a predicted failure"


@remedy(
    "approve-plan",
    title="Approve the InstallPlan",
    changes="Does the same as `olmconsole approve`: previews the InstallPlan, approves it, and waits until its "
    "operators stay healthy. `--choose PLAN` approves only the named InstallPlan. That option is required once "
    "an InstallPlan has been approved for the same finding id, so that repeating a command never approves a "
    "second version.",
    fixes=(codes.APPROVAL_PENDING, codes.SUBSCRIPTION_STALLED),
    permissions=(
        requires("patch delete", kinds.INSTALL_PLAN),
        requires("patch", kinds.SUBSCRIPTION, status=True, note="if an outdated InstallPlan is deleted"),
        requires("get", kinds.CONFIG_MAP, note="in the catalog's namespace, for the preview"),
        requires("patch", kinds.SERVICE_ACCOUNT, note=_WORKAROUND),
        requires("patch", kinds.CRD, status=True, note=_WORKAROUND),
        requires("delete", kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD, note=_WORKAROUND),
    ),
)
def approve_plan(case: Case) -> ApproveGoal:
    plan = existing(case.view, InstallPlan, case.finding.facts.plan)
    if case.choice not in ("", plan.name):
        raise Refused(f"You chose {case.choice}, but the InstallPlan that is waiting now is {plan.name}.", *CHECK_AGAIN)
    if not is_unapproved(plan):
        raise Refused(
            f"{plan.key} is not waiting for approval. Its phase is {plan.phase or 'not set yet'}.", *CHECK_AGAIN
        )
    # A finding keeps its id when OLM replaces the pending InstallPlan with the next version's.
    if case.view.partial.all(InstallPlan, plan.namespace, **{APPROVED_FOR: case.finding.id}):
        question = (
            f"An earlier InstallPlan was already approved for finding {case.finding.id}. Which InstallPlan do you "
            "want to approve now?"
        )
        case.choose(question, {plan.name: f"installs {listing(plan.csv_names)}"})
    return ApproveGoal(plan.key, finding=case.finding.id)
