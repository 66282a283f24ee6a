from console.analysis.namespaces import operator_namespace
from console.analysis.reruns import REINSTALL, lost_objects
from console.engine.conditions import Exists, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart, Wait
from console.engine.steps.rerun import Rerun
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.text import listing
from console.model.workloads import Deployment
from console.operations.install_plans import completion, require_bundles
from console.operations.lookups import existing
from console.operations.restarts import restart_operator
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView


@remedy(
    "restore-from-plan",
    title="Restore the deleted objects from the operator's InstallPlan",
    changes="Makes OLM repeat only the steps of the completed InstallPlan whose ServiceAccount, role, binding or CRD "
    "is missing. Existing objects are not changed, and no operator is upgraded. Pods that ran as a deleted "
    "ServiceAccount are restarted.",
    fixes=(codes.REQUIREMENTS_NOT_MET,),
    permissions=(
        requires("patch", kinds.INSTALL_PLAN, status=True),
        requires("get", kinds.CONFIG_MAP, note="in the catalog's namespace"),
        requires("delete", kinds.POD, note="if a ServiceAccount is restored"),
    ),
)
def restore_from_plan(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.facts.csv)
    plan = operator_namespace(view.partial, csv.namespace).newest_plan(csv.name)
    if plan is None or plan.phase != "Complete":
        raise Refused(f"There is no completed InstallPlan for {csv.name}.", REINSTALL)
    lost = lost_objects(view.as_collected, csv, plan)
    if not lost:
        raise Refused(
            f"None of the objects that InstallPlan {plan.name} created for {csv.name} is known to be missing.",
            REINSTALL,
        )
    require_bundles(view, plan, lost)

    objects = list(dict.fromkeys(lost.values()))
    accounts = [key.name for key in objects if key.kind == kinds.SERVICE_ACCOUNT]
    crds = [key.name for key in objects if key.kind == kinds.CRD]
    warnings = []
    if accounts:
        warnings.append(
            f"Pull secrets and annotations that were added to ServiceAccount {listing(accounts)} after the install "
            "are not restored."
        )
    if crds:
        warnings.append(f"The custom resources of {listing(crds)} were deleted with the CRD, and are not restored.")
    return Plan(
        summary=f"Make OLM create {listing(map(str, objects))} again from InstallPlan {plan.name}. The Subscription, "
        "the CSV and all existing objects are not changed.",
        steps=(
            Rerun(plan.ref, tuple(lost.items()), why="OLM repeats a step only if its status is reset."),
            completion(plan),
            *_restarts(view, csv, accounts),
            Wait(
                (in_phase(csv.ref, "Succeeded"),),
                300,
                why=f"OLM to confirm that the requirements of {csv.name} are met",
            ),
        ),
        premises=(Exists(csv.ref),),
        warnings=tuple(warnings),
        healthy=(csv.key,),
        lasting_fix="Something keeps deleting these objects. Check the audit log for a policy, or "
        "for a GitOps application "
        "with pruning enabled.",
    )


def _restarts(view: FreshView, csv: Csv, accounts: list[str]) -> list[Restart]:
    why = "The pods' tokens belong to the deleted ServiceAccount, so the API server rejects them."
    restarts = restart_operator(view, csv, why) if accounts else []
    deployments = ((step, view.as_collected.get(Deployment, step.owner.key)) for step in restarts)
    return [step for step, deployment in deployments if deployment and deployment.service_account in accounts]
