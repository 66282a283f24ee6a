from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import operator_namespace
from console.analysis.olm import HOSTED, PACKAGES_API, is_hosted
from console.analysis.rollouts import is_serving, tried_restart
from console.analysis.wording import because, describe_condition, lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.checks.services import causes_of_service, starting_since
from console.model import codes, kinds
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Condition, Record, Ref
from console.model.serving import ApiService
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.messages import Origin, read_message
from console.state.indexes import index
from console.state.view import View

_EFFECT = "While the API is unavailable, API discovery reports errors and namespaces cannot finish deleting."


@check(
    codes.APISERVICE_UNAVAILABLE,
    title="An operator's aggregated API is not available",
    meaning="The API server cannot reach packageserver, or an API that an operator serves itself. API discovery then "
    "reports errors and namespaces stay in Terminating. Without packageserver, the catalogs cannot be browsed.",
    not_when="OLM does not manage the APIService, or its operator is still starting.",
    fix="Restart the pods that serve the API (restart-apiservice). If the certificate has expired, delete its Secret, "
    "and OLM issues a new one. If the pods are ready, allow traffic from the control plane to them. If the operator "
    "was uninstalled, delete the APIService (delete-leftover).",
    needs=(kinds.API_SERVICE,),
    scope=each(ApiService, Csv),
)
def apiservice_unavailable(view: View, subject: Record) -> Iterator[Symptom]:
    if isinstance(subject, ApiService):
        available, csv_key = subject.condition("Available"), subject.labelled_csv
        if available and not available.true and not subject.deleting:
            owners = [csv for csv in view.lookup(_by_api_service, subject.name) if not csv.deleting]
            csv = owners[-1] if owners else view.get(Csv, csv_key) if csv_key else None
            if csv or csv_key or subject.key == PACKAGES_API:
                yield _symptom(view, subject, available, csv)
    elif isinstance(subject, Csv) and phases.awaits_api_service(subject):
        unread = all(view.find(Key(kinds.API_SERVICE, "", name)) is None for name in subject.api_services)
        if unread and subject.name in operator_namespace(view, subject.namespace).csvs:
            yield _from_csv_status(view, subject)


@index(Csv)
def _by_api_service(csv: Csv) -> tuple[str, ...]:
    return csv.api_services


def _symptom(view: View, api: ApiService, available: Condition, csv: Csv | None) -> Symptom:
    starting, csv_key = starting_since(view, csv), csv.key if csv else api.labelled_csv
    orphaned = csv_key is not None and view.absent(csv_key)
    reading = read_message(f"APIService {api.name}: {available.reason}: {available.message}", Origin.API_SERVICE)
    error = reading.id if reading and reading.conclusive else ""
    advice, remedies = reading.next_step if reading and error else "", ["restart-apiservice"]
    restarted = tried_restart(view, _deployments(view, csv), available.since) if csv else ""
    if api.key == PACKAGES_API and is_hosted(view):
        advice, remedies = f"You cannot restart packageserver or renew its certificate from here. {HOSTED}", []
    elif orphaned:
        advice = f"{csv_key} no longer exists. If that operator was uninstalled, delete the APIService."
        remedies = ["delete-leftover"] if api.service and view.absent(api.service) else []
    elif api.service and error == "apiservice-certificate":
        advice = f"To renew its certificate, delete Secret {api.service.path}-cert, and then restart its pods."
    elif csv and error == "apiservice-unreachable" and _pods_are_ready(view, csv):
        advice, remedies = _network_advice(csv), []
    elif restarted:
        advice, remedies = "Another restart will not help. Read the log of the pods that serve the API.", []
    return Symptom(
        api.ref,
        f"APIService {api.name} is not available{because(available.message or available.reason)}",
        evidence=lines(
            describe_condition(available), api.service and f"It is served by {api.service}.", restarted, _EFFECT
        ),
        related=(*([Ref(api.service)] if api.service else []), *([csv.ref] if csv else [])),
        facts=Facts(csv=csv_key, service=api.service),
        remedies=tuple(remedies),
        advice=advice,
        original=available.message,
        badge="unavailable",
        since=available.since or starting,
        grace=allowing_for_backlog(view, timeouts.START)
        if starting
        else timeouts.when_dated(view, available.since, timeouts.STEP),
        causes=causes_of_service(api.service, csv_key),
    )


def _deployments(view: View, csv: Csv) -> list[Deployment | None]:
    return [view.get(Deployment, Key(kinds.DEPLOYMENT, csv.namespace, declared.name)) for declared in csv.deployments]


def _pods_are_ready(view: View, csv: Csv) -> bool:
    found = _deployments(view, csv)
    return bool(found) and all(deployment and deployment.available and is_serving(deployment) for deployment in found)


def _network_advice(csv: Csv) -> str:
    return (
        "The pods are ready but the API server cannot reach them, so a restart will not help. Allow TCP port "
        f"{listing(map(str, csv.api_ports)) or '443'} from the control plane to the pods, in the firewall or security "
        f"group and in any NetworkPolicy of {csv.namespace}."
    )


def _from_csv_status(view: View, csv: Csv) -> Symptom:
    ready, apis = _pods_are_ready(view, csv), listing(csv.api_services)
    definite = csv.phase == "Failed" or phases.timed_out(csv)
    return Symptom(
        csv.ref,
        f"CSV {csv.name} is waiting for {f'APIService {apis}' if apis else 'its APIService'} to become available"
        f"{', though its pods are ready' if ready else ''}.",
        evidence=lines(
            phases.describe_phase(csv),
            phases.describe_retries(csv),
            "The APIService is not among the objects that were read.",
            _EFFECT,
        ),
        facts=Facts(csv=csv.key),
        remedies=() if ready else ("restart-apiservice",),
        advice=_network_advice(csv) if ready else "Read the APIService's Available condition.",
        commands=tuple(kubectl("describe", "apiservice", name) for name in csv.api_services),
        operator_down=True,
        original=csv.message,
        since=timeouts.known_or_now(view, phases.unsettled_since(csv)),
        grace=timeouts.when_watching(view, timeouts.STEP) if definite else timeouts.INSTALL_TIMEOUT,
        undated=phases.start_is_unknown(csv),
        causes=causes_of_service(None, csv.key),
    )
