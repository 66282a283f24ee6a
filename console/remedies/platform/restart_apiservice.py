from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.serving import Service
from console.model.text import listing
from console.model.workloads import Deployment
from console.remedies.parts.lookups import involved
from console.remedies.parts.restarts import restart_operator, trouble_warnings
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Restart

_WHY = "A new pod loads its serving certificate afresh, and the API server probes it again."


@remedy(
    "restart-apiservice",
    title="Restart the pods behind the APIService",
    changes="Deletes the pods of the Deployment that serves the APIService, such as packageserver's.",
    rights=("list, delete pods in the Service's namespace",),
)
def restart_apiservice(case: Case) -> Plan:
    restarts = _behind_the_service(case) or _declared_by_the_csv(case)
    if not restarts:
        raise Refused(
            f"No running Deployment serves {case.finding.object.key}.",
            "If its operator was uninstalled, delete the APIService. Otherwise reinstall the operator.",
        )
    subject = restarts[0].owner.key
    return Plan(
        summary=f"The pods of {listing(step.owner.key.name for step in restarts)} are replaced, so that the API "
        "server can reach the aggregated API again.",
        steps=tuple(restarts),
        warnings=trouble_warnings(case.read, restarts),
        lasting_fix=f"If the message names a certificate, delete the Secret {subject.name}-service-cert in "
        f"{subject.namespace}: OLM then issues a new one. Otherwise check that the control plane reaches the pods.",
        subject=subject,
    )


def _behind_the_service(case: Case) -> list[Restart]:
    services = (case.read.get(Service, key) for key in involved(case.finding, kinds.SERVICE))
    return [
        Restart.of(deployment, _WHY)
        for service in services
        if service and service.selector
        for deployment in case.read.all(Deployment, service.namespace)
        if deployment.desired and service.selector.items() <= deployment.pod_labels.items()
    ]


def _declared_by_the_csv(case: Case) -> list[Restart]:
    steps = []
    for csv in filter(None, (case.read.get(Csv, key) for key in involved(case.finding, kinds.CSV))):
        apis = Fields(case.read.document_of(csv)).at("spec", "apiservicedefinitions").each("owned")
        serving = {api.text("deploymentName") for api in apis}
        steps += [step for step in restart_operator(case.read, csv, _WHY) if step.owner.key.name in serving]
    return steps
