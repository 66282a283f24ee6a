from console.engine.conditions import RolledOut
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import codes, kinds
from console.model.workloads import Deployment
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_DELIBERATE = (
    "Someone may have scaled OLM down on purpose. Once OLM runs again, it reverts manual edits to the objects that "
    "it manages."
)


@remedy(
    "scale-olm",
    title="Scale OLM back up",
    changes="Sets `spec.replicas` of olm-operator or catalog-operator from 0 to 1.",
    fixes=(codes.OLM_STALLED,),
    permissions=(requires("patch", kinds.DEPLOYMENT, note="in OLM's namespace"),),
)
def scale_olm(case: Case) -> Plan:
    view = case.view
    deployment = existing(view, Deployment, case.finding.facts.deployment)
    if deployment.desired:
        raise Refused(f"{deployment.key} is no longer scaled to zero.", *CHECK_AGAIN)
    return Plan(
        summary=f"Scale {deployment.name} to one replica. Pending installs and upgrades will continue.",
        steps=(
            Patch.of(view.document_of(deployment), {"spec": {"replicas": 1}}, "OLM runs one pod of each component."),
            Wait((RolledOut(deployment.key),), 300, why="the pod to be ready"),
        ),
        warnings=(_DELIBERATE, *revert_warnings(view, deployment)),
        irreversible=("Undo does not revert what OLM installs or upgrades once it is running.",),
        subject=deployment.key,
    )
