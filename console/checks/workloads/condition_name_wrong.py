from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.timeouts import RACE
from console.analysis.wording import describe_rival
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.events import Read
from console.model.facts import Facts
from console.model.operators import OperatorCondition
from console.model.record import Ref
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv, rivals, wrong_containers
from console.state.indexes import by_key
from console.state.view import View, memoized

_INJECTION = 60.0  # During an install or upgrade, the value follows the new owner a little later.


@check(
    codes.CONDITION_NAME_WRONG,
    title="OPERATOR_CONDITION_NAME is missing or names the wrong CSV",
    meaning="In every container of an operator's Deployment, this variable must be the name of the CSV that owns the "
    "Deployment. Otherwise the operator may refuse to start, or writes Upgradeable to an OperatorCondition that OLM "
    "does not read.",
    not_when="The cluster has no OperatorConditions, the container is an init container, or an upgrade has just begun.",
    fix="Set the variable to the owning CSV's name in every container (settle-condition-name).",
    needs=(kinds.DEPLOYMENT, kinds.OPERATOR_CONDITION),
    scope=NAMESPACES,
)
def condition_name_wrong(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    if view.status(kinds.OPERATOR_CONDITION) is Read.NOT_INSTALLED:
        return
    conditions = view.all(OperatorCondition, namespace.name)
    for deployment in view.all(Deployment, namespace.name):
        owner, wrong = owning_csv(deployment), wrong_containers(deployment)
        if owner is None or not wrong or deployment.deleting:
            continue
        injects = any(container.condition_name for container in deployment.containers) or _has_conditions(view)
        if not injects:
            continue
        csv, right = view.get(Csv, owner.key), owner.key.name
        if csv and csv.deleting:
            continue
        values = listing(dict.fromkeys(container.condition_value or "missing" for container in wrong))
        contenders = rivals(deployment, conditions)
        in_flight = contenders or (csv and csv.phase != "Succeeded")
        yield Symptom(
            deployment.ref,
            f"OPERATOR_CONDITION_NAME in Deployment {deployment.name} is {values}, but must be {right}, "
            "the CSV that owns the Deployment.",
            evidence=(
                *(
                    f"Container {container.name} has {container.condition_value or 'no such variable'}."
                    for container in wrong
                ),
                *map(describe_rival, contenders),
            ),
            related=(Ref(owner.key, owner.uid), *(operator_condition.ref for operator_condition in contenders)),
            facts=Facts(csv=owner.key, deployment=deployment.key),
            remedies=("settle-condition-name",),
            grace=_INJECTION if in_flight else RACE,
            causes=(Cause(deployment.key, (codes.CONDITION_NAME_FLAPPING, codes.MISSING_OWNER)),),
        )


@memoized
def _has_conditions(view: View) -> bool:
    return bool(view.values(by_key(kinds.OPERATOR_CONDITION)))
