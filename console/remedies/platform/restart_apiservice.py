from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Restart
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.serving import ApiService, Service
from console.model.text import listing
from console.model.workloads import Deployment
from console.operations.lookups import CHECK_AGAIN
from console.operations.restarts import restart_operator
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import pod_warnings

_WHY = "A new pod reloads its serving certificate, and the API server checks it again."


@remedy(
    "restart-apiservice",
    title="Restart the pods that serve the APIService",
    changes="Deletes the pods of the Deployment that serves the APIService, such as packageserver.",
    fixes=(codes.APISERVICE_UNAVAILABLE,),
    permissions=(requires("delete", kinds.POD, note="in the Service's namespace"),),
)
def restart_apiservice(case: Case) -> Plan:
    api = case.view.as_collected.get(ApiService, case.finding.object.key)
    if api and api.raised("Available"):
        raise Refused(f"{api.key} is available now.", *CHECK_AGAIN)
    restarts = _behind_the_service(case) or _declared_by_the_csv(case)
    if not restarts:
        raise Refused(
            f"No running Deployment serves {case.finding.object.key}.",
            "If its operator was uninstalled, delete the APIService. Otherwise reinstall the operator.",
        )
    subject = restarts[0].owner.key
    return Plan(
        summary=f"Restart the pods of {listing(step.owner.key.name for step in restarts)}, so that the API server can "
        "reach the aggregated API again.",
        steps=tuple(restarts),
        warnings=pod_warnings(case.view, restarts),
        lasting_fix=f"If the error is about a certificate, delete the Secret {subject.name}-service-cert in namespace "
        f"{subject.namespace}, and OLM will issue a new one. Otherwise check that the control plane can reach "
        "the pods.",
        subject=subject,
    )


def _behind_the_service(case: Case) -> list[Restart]:
    key = case.finding.facts.service
    service = case.view.as_collected.get(Service, key) if key else None
    if not service or not service.selector:
        return []
    return [
        Restart.of(deployment, _WHY)
        for deployment in case.view.as_collected.all(Deployment, service.namespace)
        if deployment.desired and service.selector.items() <= deployment.pod_labels.items()
    ]


def _declared_by_the_csv(case: Case) -> list[Restart]:
    key = case.finding.facts.csv
    if not key or not (csv := case.view.get(Csv, key)):
        return []
    apis = Fields(case.view.document_of(csv)).at("spec", "apiservicedefinitions").each("owned")
    serving = {api.text("deploymentName") for api in apis}
    return [step for step in restart_operator(case.view, csv, _WHY) if step.owner.key.name in serving]
