from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart
from console.model import codes, kinds
from console.model.workloads import Deployment
from console.operations.lookups import CHECK_AGAIN
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import olm_deployment, pod_warnings


@remedy(
    "restart-olm",
    title="Restart the OLM component that has stalled",
    changes="Deletes the pods of olm-operator or of catalog-operator, whichever has stalled.",
    fixes=(codes.OLM_STALLED, codes.OPERATOR_NOT_INSTALLED),
    permissions=(requires("delete", kinds.POD, note="in OLM's namespace"),),
)
def restart_olm(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    stalled = view.get(Deployment, facts.deployment) if facts.deployment else olm_deployment(case, facts.component)
    if stalled is None:
        raise Refused(
            f"Could not find a Deployment with the label app={facts.component}.",
            "With a hosted control plane, OLM runs in the management cluster. Ask the administrator of that "
            "cluster to restart it.",
        )
    if not stalled.desired:
        raise Refused(f"{stalled.key} is scaled to zero, so it has no pod to restart.", *CHECK_AGAIN)
    restart = Restart.of(stalled, "A new pod reads all objects again and continues the pending work.")
    return Plan(
        summary=f"Restart {stalled.name}. Installed operators keep running, and pending installs and upgrades will "
        "continue.",
        steps=(restart,),
        warnings=pod_warnings(view, [restart]),
        lasting_fix=f"A restart does not fix this problem. Read the log of {stalled.name}, and check its memory limit.",
        subject=stalled.key,
    )
