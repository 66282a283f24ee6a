from console.model import kinds
from console.model.kinds import Key
from console.model.subscription import InstallPlan
from console.model.text import count, listing
from console.remedies.conditions import Equals
from console.remedies.parts.lookups import CHECK_AGAIN, existing
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Patch, Wait

_DONE = ("Created", "Present")
_DANCE = "Reinstall the operator instead (dance)."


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
    if not plan.steps:
        raise Refused(f"{plan.key} failed before it had any steps to run.", _DANCE)
    made = [step.name for step in plan.steps if step.kind == kinds.CSV and step.status in _DONE]
    if lost := [name for name in made if view.absent(Key(kinds.CSV, plan.namespace, name))]:
        raise Refused(f"{listing(lost)} was deleted after the plan made it, and OLM repeats no finished step.", _DANCE)

    left = [step for step in plan.steps if step.status not in _DONE]
    start = f", starting with {left[0].kind} {left[0].name}" if left else ""
    # With its old start time, OLM would give up at the first error.
    status = {"phase": "Installing", "startTime": None, "message": None, "conditions": None}
    return Plan(
        summary=f"OLM never retries a plan that has failed. Set back to Installing, {plan.name} runs the "
        f"{count(len(left), 'step')} that it has left{start}.",
        steps=(
            Patch.of(view.document_of(plan), {"status": status}, "OLM carries out a plan only in this phase."),
            Wait(
                (Equals(plan.ref, ("status", "phase"), ("Complete",)),),
                90,
                why="the plan to complete (OLM tries a failing step for a minute)",
            ),
        ),
        warnings=("It fails again unless the obstacle that the finding names has been removed.",),
        irreversible=("What the plan installs: OLM has no rollback.",),
        lasting_fix="Remove the obstacle that the plan's message names, then retry.",
        subject=plan.key,
    )
