"""What OLM can get from a plan that it has already run. A check asks before it offers that, and pre-flight again."""

from console.analysis.requirements import service_accounts
from console.analysis.resolvable import Obstacle
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import KINDS, Key
from console.model.subscription import InstallPlan, PlanStep
from console.model.text import listing
from console.state.view import View

REINSTALL = "Reinstall the operator with olmconsole dance instead."
DONE = ("Created", "Present")
_RBAC = (kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING)


def retry_obstacle(view: View, plan: InstallPlan) -> Obstacle | None:
    if not plan.steps:
        return Obstacle(f"{plan.key} failed before it had any steps to run.", REINSTALL)
    made = (step.name for step in plan.steps if step.kind == kinds.CSV and step.status in DONE)
    if lost := [name for name in made if view.absent(Key(kinds.CSV, plan.namespace, name))]:
        cause = (
            f"{listing(lost)} was deleted after the InstallPlan created it, and OLM does not repeat a finished step."
        )
        return Obstacle(cause, REINSTALL)
    return None


def lost_objects(view: View, csv: Csv, plan: InstallPlan) -> dict[int, Key]:
    """What the CSV requires, the plan created and is gone, by its step's place. Where it was not read, OLM tells."""
    lost = {}
    for place, step in enumerate(plan.steps):
        if step.resolving == csv.name and _is_required(csv, step):
            key = Key(step.kind, csv.namespace if KINDS[step.kind].namespaced else "", step.name)
            if view.find(key) is None and (view.absent(key) or _is_reported(csv, key)):
                lost[place] = key
    return lost


def _is_required(csv: Csv, step: PlanStep) -> bool:
    if step.kind == kinds.SERVICE_ACCOUNT:
        return step.name in service_accounts(csv)
    if step.kind == kinds.CRD:
        return step.name in csv.owned_crds
    # OLM says nothing of the permissions of an account that is missing.
    accounts = (found for found in csv.requirements if found.kind == kinds.SERVICE_ACCOUNT)
    return step.kind in _RBAC and any(account.status != "Present" for account in accounts)


def _is_reported(csv: Csv, key: Key) -> bool:
    if key.kind in _RBAC:
        return any(requirement.unsatisfied for requirement in csv.requirements)
    missing = (found for found in csv.requirements if found.status == "NotPresent")
    return any((requirement.kind, requirement.name) == (key.kind, key.name) for requirement in missing)
