from console.engine.conditions import RolledOut
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model.workloads import Deployment
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import revert_warnings
from console.remedies.remedy import Case, remedy

_DELIBERATE = "Someone may have stopped it on purpose. Once it runs, it undoes edits to what it manages."


@remedy(
    "scale-olm",
    title="Scale OLM back up",
    changes="Sets `spec.replicas` of olm-operator or catalog-operator from 0 to 1.",
    permissions=("patch deployments in OLM's namespace",),
)
def scale_olm(case: Case) -> Plan:
    view = case.view
    deployment = existing(view, Deployment, case.finding.facts.deployment)
    if deployment.desired:
        raise Refused(f"{deployment.key} is not scaled to zero any longer.", *CHECK_AGAIN)
    return Plan(
        summary=f"{deployment.name} gets one pod again. Installs and upgrades that have been waiting go ahead.",
        steps=(
            Patch.of(view.document_of(deployment), {"spec": {"replicas": 1}}, "OLM runs one pod of each component."),
            Wait((RolledOut(deployment.key),), 300, why="its pod to be ready"),
        ),
        warnings=(_DELIBERATE, *revert_warnings(view, deployment)),
        irreversible=("What OLM installs or upgrades once it runs.",),
        subject=deployment.key,
    )
