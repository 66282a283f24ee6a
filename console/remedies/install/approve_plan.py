from collections import defaultdict
from collections.abc import Iterator

from console.model import kinds
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.conditions import Equals
from console.remedies.parts.lookups import CHECK_AGAIN, existing
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Patch, Wait


@remedy(
    "approve-plan",
    title="Approve the InstallPlan",
    changes="Sets `spec.approved` on that one InstallPlan, after listing all that it installs.",
    permissions=("patch installplans",),
)
def approve_plan(case: Case) -> Plan:
    view = case.view
    plan = existing(view, InstallPlan, case.finding.facts.plan)
    if plan.approved or plan.phase != "RequiresApproval":
        raise Refused(f"{plan.key} does not wait for approval: it is {plan.phase or 'new'}.", *CHECK_AGAIN)
    upgraded = {
        subscription.current_csv: subscription.installed_csv
        for subscription in view.as_collected.all(Subscription, plan.namespace)
    }
    csvs = list(dict.fromkeys((*plan.csv_names, *(step.resolving for step in plan.steps if step.resolving))))
    contents = (line for csv in csvs for line in _contents(plan, csv, upgraded.get(csv, "")))
    shared = f"One approval covers {listing(csvs, len(csvs))}: OLM cannot install a part of a plan."
    return Plan(
        summary="\n".join((f"Once {plan.name} is approved, OLM installs all of this:", *contents)),
        steps=(
            Patch.of(view.document_of(plan), {"spec": {"approved": True}}, "OLM carries out only an approved plan."),
            Wait((Equals(plan.ref, ("status", "phase"), ("Complete",)),), 90, why="OLM to carry out the plan"),
        ),
        warnings=(shared,) if len(csvs) > 1 else (),
        irreversible=("What the plan installs: OLM has no rollback.",),
        subject=plan.key,
        # The next version's plan may wait under the same Subscription at once, which is no failure of this one.
        concerning=plan.key,
    )


def _contents(plan: InstallPlan, csv: str, installed: str) -> Iterator[str]:
    yield f"  {csv}, in place of {installed}" if installed not in ("", csv) else f"  {csv}"
    by_kind = defaultdict(list)
    for step in plan.steps:
        if step.resolving == csv and step.kind != kinds.CSV:
            by_kind[step.kind].append(step.name)
    yield from (f"    {kind}: {', '.join(names)}" for kind, names in by_kind.items())
    if not by_kind:
        yield from (f"    what bundle {lookup.image} holds" for lookup in plan.lookups if lookup.csv == csv)
