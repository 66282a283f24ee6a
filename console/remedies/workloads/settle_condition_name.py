from console.model import names
from console.model.csv import Csv
from console.model.operators import OperatorCondition
from console.model.workloads import Deployment
from console.reconcile.condition_name import owning_csv, rivals
from console.remedies.parts.lookups import CHECK_AGAIN, existing
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Patch, SetEnv

_RELISTED = (
    "OLM lists the Deployment again in an OperatorCondition for as long as its CSV exists. That is harmless, unless "
    "this OLM is from before 2021."
)
_LASTING_FIX = (
    "Upgrade OLM to a release from 2021 or later, in which an OperatorCondition leaves alone what its CSV does not "
    "own. Until then the flapping ends only when the replaced CSV is deleted, which takes its OperatorCondition along."
)


@remedy(
    "settle-condition-name",
    title="Settle OPERATOR_CONDITION_NAME on the CSV that owns the Deployment",
    changes="Takes the Deployment out of each OperatorCondition whose CSV does not own it, then sets the owning CSV's "
    "name in every container but the init containers. The pods roll once more.",
    permissions=("patch operatorconditions", "patch deployments"),
)
def settle_condition_name(case: Case) -> Plan:
    view = case.view
    deployment = existing(view, Deployment, case.finding.object.key)
    owner = owning_csv(deployment)
    if owner is None:
        raise Refused(f"No CSV owns {deployment.key}, so no value is the right one.", *CHECK_AGAIN)
    right = existing(view, Csv, owner.key).name if view.live else owner.key.name

    contenders = rivals(deployment, view.as_collected.all(OperatorCondition, deployment.namespace))
    withdrawals = (
        Patch.of(
            view.document_of(rival),
            {"spec": {"deployments": [name for name in rival.deployments if name != deployment.name]}},
            f"{rival.name} does not own the Deployment, and writes its name there for as long as it lists it.",
            if_present=True,  # It goes with its CSV when the upgrade ends.
        )
        for rival in contenders
    )
    why = "The operator must report to the OperatorCondition of the CSV that owns it."
    return Plan(
        summary=f"{right} owns {deployment.name}, so every container must name it. "
        + ("The other OperatorCondition lets go first, or it would write its own name back. " if contenders else "")
        + "The pods roll once more.",
        steps=(*withdrawals, SetEnv.of(view.document_of(deployment), names.CONDITION_NAME, right, why)),
        warnings=(_RELISTED,) if contenders else (),
        lasting_fix=_LASTING_FIX
        if contenders
        else f"Take {names.CONDITION_NAME} out of the Subscription's spec.config.",
    )
