from collections import defaultdict
from collections.abc import Iterator

from console.analysis.pending import is_unapproved
from console.model import codes, kinds
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.parts.lookups import CHECK_AGAIN, existing
from console.remedies.parts.plans import completion, require_bundles
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Patch

APPROVED_FOR = "olmconsole/approved-for"
_WHY = "OLM carries out only an approved plan."


@remedy(
    "approve-plan",
    title="Approve the InstallPlan",
    changes="Sets `spec.approved` on that one InstallPlan, after listing all that it installs. "
    "`--choose PLAN` approves that plan or nothing. It is required once a plan has been approved under the same "
    "finding id, so that one command never approves two versions.",
    permissions=("patch installplans",),
)
def approve_plan(case: Case) -> Plan:
    view = case.view
    plan = existing(view, InstallPlan, case.finding.facts.plan)
    if case.choice not in ("", plan.name):
        raise Refused(f"You named {case.choice}, and the plan that waits now is {plan.name}.", *CHECK_AGAIN)
    if not is_unapproved(plan):
        raise Refused(f"{plan.key} does not wait for approval: it is {plan.phase or 'new'}.", *CHECK_AGAIN)
    for finding in case.snapshot.findings:
        if finding.active and finding.code == codes.INSTALLPLAN_WILL_FAIL and finding.facts.plan == plan.key:
            raise Refused(finding.message, finding.advice or "See why:", *finding.commands)
    require_bundles(view, plan, range(len(plan.steps)))
    upgraded = {
        subscription.current_csv: subscription.installed_csv
        for subscription in view.as_collected.all(Subscription, plan.namespace)
    }
    csvs = list(dict.fromkeys((*plan.csv_names, *(step.resolving for step in plan.steps if step.resolving))))
    contents = (line for csv in csvs for line in _contents(plan, csv, upgraded.get(csv, "")))
    shared = f"One approval covers {listing(csvs, len(csvs))}. To move one alone, use olmconsole upgrade."
    # A finding's id outlives its plan, and the next version's plan waits under it at once.
    mark = {APPROVED_FOR: case.finding.id}
    if view.partial.all(InstallPlan, plan.namespace, **mark):
        question = f"An earlier plan was approved under {case.finding.id}. Which plan is meant now?"
        case.choose(question, {plan.name: f"installs {listing(csvs)}"})
    approval = {"metadata": {"labels": mark}, "spec": {"approved": True}}
    return Plan(
        summary="\n".join((f"Once {plan.name} is approved, OLM installs all of this:", *contents)),
        steps=(
            Patch.of(view.document_of(plan), approval, _WHY, title=f"Approve {plan.key}"),
            completion(plan),
        ),
        warnings=(shared,) if len(csvs) > 1 else (),
        irreversible=("What the plan installs: undo cannot take it back.",),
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
