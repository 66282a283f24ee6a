from collections.abc import Iterator
from copy import deepcopy

from console.engine.conditions import Exists
from console.engine.documents import containers_of, declared_deployments
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, SetEnv, Step, Wait
from console.model import codes, kinds, names
from console.model.csv import Csv
from console.model.fields import Json
from console.model.operators import OperatorCondition
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv, rivals
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView

_REPLACED = ("Replacing", "Deleting")
_OLM_REACTS = 3.0
_LASTING_FIX = (
    f"If spec.config of the Subscription sets {names.CONDITION_NAME}, remove it. Otherwise upgrade OLM to a "
    "release from 2021 or later, in which only the CSV that owns the Deployment can change this variable."
)


@remedy(
    "settle-condition-name",
    title="Set OPERATOR_CONDITION_NAME to the CSV that owns the Deployment",
    changes="Old OLM keeps regenerating the Deployment and the OperatorConditions from the CSVs, so this remedy edits "
    "the CSVs. It adds the variable to the Deployment spec in the owning CSV, and removes the Deployment from "
    "any CSV that has been replaced. Then it sets the variable in every container except init containers. The "
    "pods restart.",
    fixes=(codes.CONDITION_NAME_FLAPPING, codes.CONDITION_NAME_WRONG),
    permissions=(requires("patch", kinds.CSV, kinds.OPERATOR_CONDITION, kinds.DEPLOYMENT),),
)
def settle_condition_name(case: Case) -> Plan:
    view = case.view.as_collected
    deployment = existing(view, Deployment, case.finding.object.key)
    owner = owning_csv(deployment)
    if owner is None or view.absent(owner.key):
        raise Refused(f"No CSV owns {deployment.key}, so the correct value is not known.", *CHECK_AGAIN)
    right, csv = owner.key.name, view.get(Csv, owner.key)

    contenders = rivals(deployment, view.all(OperatorCondition, deployment.namespace))
    steps: list[Step] = [step for rival in contenders for step in _withdraw(view, rival, deployment.name)]
    if csv and csv.phase not in _REPLACED:
        steps += _declare(view.document_of(csv), deployment.name, right)
    if steps:
        steps.append(Wait((Exists(deployment.ref),), hold=_OLM_REACTS, why="OLM to react to these changes"))
    why = "The operator must report to the OperatorCondition of the CSV that owns it."
    waiting = [rival.name for rival in contenders if not _is_replaced(view, rival)]
    return Plan(
        summary=f"Set the variable to {right}, which owns Deployment {deployment.name}, in "
        "every container. OLM creates "
        "the Deployment again from the CSV, so the pods restart and any manual edit to the Deployment is lost. "
        "The change lasts until this CSV is upgraded.",
        steps=(*steps, SetEnv.of(view.document_of(deployment), names.CONDITION_NAME, right, why)),
        warnings=tuple(
            (
                f"{name} has not taken over the Deployment yet. Until that upgrade finishes, an OLM from before "
                "2021 may change the variable again."
            )
            for name in waiting
        ),
        lasting_fix=_LASTING_FIX,
    )


def _is_replaced(view: FreshView, condition: OperatorCondition) -> bool:
    csv = view.get(Csv, condition.key._replace(kind=Csv.KIND))
    return csv is None or csv.phase in _REPLACED


def _withdraw(view: FreshView, rival: OperatorCondition, deployment: str) -> Iterator[Patch]:
    """Both go when the upgrade ends, which may be during the run."""
    csv = view.get(Csv, rival.key._replace(kind=Csv.KIND))
    if csv and csv.phase in _REPLACED and any(declared.name == deployment for declared in csv.deployments):
        document = view.document_of(csv)
        others = [declared.raw for declared in declared_deployments(document) if declared.text("name") != deployment]
        why = (
            "OLM copies this list into the OperatorCondition. A replaced CSV never installs anything again, so the "
            "edit is safe."
        )
        yield Patch.of(document, _with_deployments(others), why, if_present=True)
    yield Patch.of(
        view.document_of(rival),
        {"spec": {"deployments": [name for name in rival.deployments if name != deployment]}},
        f"{rival.name} does not own the Deployment, but keeps writing its own name there while it lists the "
        "Deployment.",
        if_present=True,
    )


def _declare(csv: Json, deployment: str, value: str) -> Iterator[Patch]:
    edited = declared_deployments(deepcopy(csv))
    variable = {"name": names.CONDITION_NAME, "value": value}
    for declared in edited:
        for container in containers_of(declared.raw) if declared.text("name") == deployment else ():
            env = [entry.raw for entry in container.each("env")]
            if variable not in env:
                container.raw["env"] = [*(entry for entry in env if entry.get("name") != variable["name"]), variable]
    if (wanted := [declared.raw for declared in edited]) != [declared.raw for declared in declared_deployments(csv)]:
        why = (
            "When the pods restart, old OLM installs the Deployment again from this spec, which would remove the "
            "variable."
        )
        yield Patch.of(csv, _with_deployments(wanted), why)


def _with_deployments(deployments: list[Json]) -> Json:
    return {"spec": {"install": {"spec": {"deployments": deployments}}}}
