from console.analysis.reruns import DONE, retry_obstacle
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.model.subscription import InstallPlan
from console.model.text import count
from console.operations.install_plans import require_bundles, retry
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView


@remedy(
    "retry-plan",
    title="Run the failed InstallPlan again",
    changes="Sets the failed plan's status back to Installing. OLM goes on from the step that failed.",
    permissions=("patch installplans/status",),
)
def retry_plan(case: Case) -> Plan:
    view = case.view
    plan = existing(view, InstallPlan, case.finding.facts.plan)
    if plan.phase != "Failed":
        raise Refused(f"{plan.key} has not failed: it is {plan.phase or 'new'}.", *CHECK_AGAIN)
    if obstacle := retry_obstacle(view, plan):
        raise Refused(obstacle.cause, obstacle.instead)
    if newer := _newer_plan(view, plan):
        raise Refused(f"{newer.name} has taken the place of {plan.name}.", *CHECK_AGAIN)

    places = [place for place, step in enumerate(plan.steps) if step.status not in DONE]
    require_bundles(view, plan, places)
    left = [plan.steps[place] for place in places]
    start = f", starting with {left[0].kind} {left[0].name}" if left else ""
    return Plan(
        summary=f"OLM never retries a plan that has failed. Set back to Installing, {plan.name} runs the "
        f"{count(len(left), 'step')} that it has left{start}.",
        steps=retry(view, plan),
        warnings=("It fails again unless the obstacle that the finding names has been removed.",),
        irreversible=("What the plan installs: undo cannot take it back.",),
        lasting_fix="Remove the obstacle that the plan's message names, then retry.",
        subject=plan.key,
    )


def _newer_plan(view: FreshView, plan: InstallPlan) -> InstallPlan | None:
    later = (
        other for other in view.as_collected.all(InstallPlan, plan.namespace) if other.generation > plan.generation
    )
    return next((other for other in later if set(plan.csv_names) <= set(other.csv_names)), None)
