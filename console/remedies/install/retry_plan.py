from console.analysis.reruns import DONE, retry_obstacle
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.model import codes, kinds
from console.model.subscription import InstallPlan
from console.model.text import count
from console.operations.install_plans import require_bundles, retry
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView


@remedy(
    "retry-plan",
    title="Run the failed InstallPlan again",
    changes="Sets the phase of the failed InstallPlan back to Installing. OLM continues from the step that failed.",
    fixes=(codes.INSTALLPLAN_FAILED,),
    permissions=(
        requires("patch", kinds.INSTALL_PLAN, status=True),
        requires("get", kinds.CONFIG_MAP, note="in the catalog's namespace"),
    ),
)
def retry_plan(case: Case) -> Plan:
    view = case.view
    plan = existing(view, InstallPlan, case.finding.facts.plan)
    if plan.phase != "Failed":
        raise Refused(f"{plan.key} has not failed. Its phase is {plan.phase or 'not set yet'}.", *CHECK_AGAIN)
    if obstacle := retry_obstacle(view, plan):
        raise Refused(obstacle.cause, obstacle.instead)
    if newer := _newer_plan(view, plan):
        raise Refused(f"InstallPlan {plan.name} has been replaced by {newer.name}.", *CHECK_AGAIN)

    places = [place for place, step in enumerate(plan.steps) if step.status not in DONE]
    require_bundles(view, plan, places)
    left = [plan.steps[place] for place in places]
    start = f", starting with {left[0].kind} {left[0].name}" if left else ""
    return Plan(
        summary=f"Set InstallPlan {plan.name} back to Installing, because OLM never retries a failed InstallPlan by "
        f"itself. OLM then runs the remaining {count(len(left), 'step')}{start}.",
        steps=retry(view, plan),
        warnings=("The InstallPlan will fail again unless you have fixed the cause that the finding reports.",),
        irreversible=("Undo cannot remove the version that the InstallPlan installs.",),
        lasting_fix="Fix the error in the InstallPlan's message, then try again.",
        subject=plan.key,
    )


def _newer_plan(view: FreshView, plan: InstallPlan) -> InstallPlan | None:
    later = (
        other for other in view.as_collected.all(InstallPlan, plan.namespace) if other.generation > plan.generation
    )
    return next((other for other in later if set(plan.csv_names) <= set(other.csv_names)), None)
