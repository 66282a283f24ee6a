from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart
from console.model.workloads import Deployment
from console.operations.lookups import CHECK_AGAIN
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import olm_deployment, pod_warnings


@remedy(
    "restart-olm",
    title="Restart the part of OLM that has stalled",
    changes="Deletes the pods of olm-operator or of catalog-operator, whichever has stalled.",
    permissions=("list deployments in all namespaces", "list, delete pods in OLM's namespace"),
)
def restart_olm(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    stalled = view.get(Deployment, facts.deployment) if facts.deployment else olm_deployment(case, facts.component)
    if stalled is None:
        raise Refused(
            f"No Deployment with the label app={facts.component} can be read from here.",
            "With a hosted control plane, OLM runs in the management cluster: ask its owner to restart it.",
        )
    if not stalled.desired:
        raise Refused(f"{stalled.key} is scaled to zero, so it has no pod to restart.", *CHECK_AGAIN)
    restart = Restart.of(stalled, "A new pod reads everything afresh and takes up the work.")
    return Plan(
        summary=f"{stalled.name} is restarted. Installed operators keep running; installs and upgrades that have "
        "been waiting go ahead.",
        steps=(restart,),
        warnings=pod_warnings(view, [restart]),
        lasting_fix=f"The cause outlives the pod: read {stalled.name}'s log, and check its memory limit.",
        subject=stalled.key,
    )
