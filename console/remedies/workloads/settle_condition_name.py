from collections.abc import Iterator
from copy import deepcopy

from console.engine.conditions import Exists
from console.engine.documents import containers_of, declared_deployments
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, SetEnv, Step, Wait
from console.model import names
from console.model.csv import Csv
from console.model.fields import Json
from console.model.operators import OperatorCondition
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv, rivals
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.remedy import Case, remedy
from console.session.fresh import FreshView

_REPLACED = ("Replacing", "Deleting")
_OLM_REACTS = 3.0
_LASTING_FIX = (
    f"Take {names.CONDITION_NAME} out of the Subscription's spec.config, if it is there. Otherwise upgrade OLM to a "
    "release from 2021 or later, which sets the variable as it installs and lets only the owning CSV change it."
)


@remedy(
    "settle-condition-name",
    title="Settle OPERATOR_CONDITION_NAME on the CSV that owns the Deployment",
    changes="Old OLM makes a Deployment, and the OperatorConditions that write to it, again and again from the CSVs, "
    "so the repair is made there. The owning CSV gets the variable in its own Deployment spec, and a CSV that it has "
    "replaced stops listing the Deployment. Then the value is set in every container but the init containers. The "
    "pods roll.",
    permissions=("patch clusterserviceversions, operatorconditions and deployments",),
)
def settle_condition_name(case: Case) -> Plan:
    view = case.view.as_collected
    deployment = existing(view, Deployment, case.finding.object.key)
    owner = owning_csv(deployment)
    if owner is None or view.absent(owner.key):
        raise Refused(f"No CSV owns {deployment.key}, so no value is the right one.", *CHECK_AGAIN)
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
        summary=f"{right} owns {deployment.name}, so every container must name it. OLM makes the Deployment "
        "again from the CSV, without any edit by hand, and the pods roll. The change goes with the CSV at its upgrade.",
        steps=(*steps, SetEnv.of(view.document_of(deployment), names.CONDITION_NAME, right, why)),
        warnings=tuple(
            f"{name} has yet to take the Deployment over. Until that upgrade ends, an OLM from before 2021 may write "
            "its name again."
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
        why = "OLM fills its OperatorCondition from this list. A replaced CSV never installs anything again."
        yield Patch.of(document, _with_deployments(others), why, if_present=True)
    yield Patch.of(
        view.document_of(rival),
        {"spec": {"deployments": [name for name in rival.deployments if name != deployment]}},
        f"{rival.name} does not own the Deployment, and writes its name there for as long as it lists it.",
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
        why = "When the pods roll, old OLM installs the Deployment again from here, which would wipe the variable."
        yield Patch.of(csv, _with_deployments(wanted), why)


def _with_deployments(deployments: list[Json]) -> Json:
    return {"spec": {"install": {"spec": {"deployments": deployments}}}}
