from console.analysis.olm import component_of
from console.model import kinds, names
from console.model.workloads import Deployment, Pod
from console.remedies.parts.restarts import olm_deployment, trouble_warnings
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Restart

_SERVED_BY_OLM_OPERATOR = (kinds.CSV, kinds.OPERATOR_GROUP)


@remedy(
    "restart-olm",
    title="Restart the part of OLM that has stalled",
    changes="Deletes the pods of olm-operator or of catalog-operator, whichever has stalled.",
    rights=("list deployments in all namespaces", "list, delete pods in OLM's namespace"),
)
def restart_olm(case: Case) -> Plan:
    read = case.read
    stalled = read.get(Deployment, case.finding.object.key) or olm_deployment(case, _component(case))
    if stalled is None:
        raise Refused(
            f"No Deployment with the label app={_component(case)} can be read from here.",
            "With a hosted control plane, OLM runs in the management cluster: ask its owner to restart it.",
        )
    if not stalled.desired:
        raise Refused(
            f"{stalled.key} is scaled to zero, so it has no pod to restart.",
            f"If it should run: kubectl scale deployment {stalled.name} -n {stalled.namespace} --replicas=1",
        )
    restart = Restart.of(stalled, "A new pod reads everything afresh and takes up the work.")
    return Plan(
        summary=f"{stalled.name} is restarted. Installed operators keep running; installs and upgrades that have "
        "been waiting go ahead.",
        steps=(restart,),
        warnings=trouble_warnings(read, [restart]),
        lasting_fix=f"The cause outlives the pod: read {stalled.name}'s log, and check its memory limit.",
        subject=stalled.key,
    )


def _component(case: Case) -> str:
    """Where OLM's Deployment was not read, the finding is on its pod or on an object that it has left unserved."""
    key = case.finding.object.key
    if pod := case.read.get(Pod, key):
        return component_of(pod)
    is_its_own = key.kind in (kinds.POD, kinds.DEPLOYMENT) and key.name.startswith(names.OLM_OPERATOR)
    return names.OLM_OPERATOR if is_its_own or key.kind in _SERVED_BY_OLM_OPERATOR else names.CATALOG_OPERATOR
