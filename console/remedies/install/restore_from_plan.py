from console.analysis.namespaces import operator_namespace
from console.analysis.reruns import REINSTALL, lost_objects
from console.engine.conditions import Exists, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart, Wait
from console.engine.steps.rerun import Rerun
from console.model import kinds
from console.model.csv import Csv
from console.model.text import listing
from console.model.workloads import Deployment
from console.operations.install_plans import completion, require_bundles
from console.operations.lookups import existing
from console.operations.restarts import restart_operator
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView


@remedy(
    "restore-from-plan",
    title="Put back what was deleted, from the operator's own InstallPlan",
    changes="Has OLM run again only those steps of the complete plan whose ServiceAccount, role, binding or CRD is "
    "gone. Nothing that exists is touched and nothing is resolved, so no neighbour is upgraded. Pods that ran under "
    "a deleted ServiceAccount are restarted.",
    permissions=("patch installplans/status", "get what is restored", "list, delete pods, for a ServiceAccount"),
)
def restore_from_plan(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.facts.csv)
    plan = operator_namespace(view.partial, csv.namespace).newest_plan(csv.name)
    if plan is None or plan.phase != "Complete":
        raise Refused(f"No complete InstallPlan of {csv.name} is left.", REINSTALL)
    lost = lost_objects(view.as_collected, csv, plan)
    if not lost:
        raise Refused(f"Nothing that {plan.name} created for {csv.name} is known to be gone.", REINSTALL)
    require_bundles(view, plan, lost)

    objects = list(dict.fromkeys(lost.values()))
    accounts = [key.name for key in objects if key.kind == kinds.SERVICE_ACCOUNT]
    crds = [key.name for key in objects if key.kind == kinds.CRD]
    warnings = []
    if accounts:
        warnings.append(f"Pull secrets and annotations that were added to {listing(accounts)} do not come back.")
    if crds:
        warnings.append(f"The custom resources of {listing(crds)} went with it, and do not come back.")
    return Plan(
        summary=f"OLM creates {listing(map(str, objects))} again, as {plan.name} did at the install. The "
        "Subscription, the CSV and all that still exists stay as they are.",
        steps=(
            Rerun(plan.ref, tuple(lost.items()), why="OLM repeats a step only if its status is reset."),
            completion(plan),
            *_restarts(view, csv, accounts),
            Wait((in_phase(csv.ref, "Succeeded"),), 300, why=f"OLM to find the requirements of {csv.name} met"),
        ),
        premises=(Exists(csv.ref),),
        warnings=tuple(warnings),
        healthy=(csv.key,),
        lasting_fix="Something deletes it. Look for a policy or a pruning GitOps application in the audit log.",
    )


def _restarts(view: FreshView, csv: Csv, accounts: list[str]) -> list[Restart]:
    why = "Their tokens were issued to the deleted ServiceAccount, so the API server rejects them."
    restarts = restart_operator(view, csv, why) if accounts else []
    deployments = ((step, view.as_collected.get(Deployment, step.owner.key)) for step in restarts)
    return [step for step, deployment in deployments if deployment and deployment.service_account in accounts]
