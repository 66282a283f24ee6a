"""The Services through which the API server calls an operator."""

from console.analysis import phases, timeouts
from console.checks.check import Cause
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.events import Read
from console.model.kinds import Key
from console.model.serving import Endpoints, EndpointSlice, Service
from console.model.workloads import Pod
from console.state.view import View


def service_problem(view: View, key: Key) -> str:
    """Why nothing answers there, to follow the Service's name. Empty unless it is proven."""
    if view.absent(key):
        return "does not exist"
    slices = [
        endpoint_slice
        for endpoint_slice in view.all(EndpointSlice, key.namespace)
        if endpoint_slice.service == key.name
    ]
    legacy = view.get(Endpoints, Key(kinds.ENDPOINTS, key.namespace, key.name))
    endpoints = [*slices, *([legacy] if legacy else [])]
    if endpoints:
        return "" if any(backend.ready for backend in endpoints) else "has no ready endpoint"
    service = view.get(Service, key)
    read = any(view.status(kind, key.namespace) is Read.COMPLETE for kind in (kinds.ENDPOINT_SLICE, kinds.ENDPOINTS))
    if service is None or not read:
        return ""
    selected = (pod for pod in view.all(Pod, key.namespace) if service.selector.items() <= pod.meta.labels.items())
    return "" if any(pod.ready for pod in selected) else "has no endpoints"


def starting_since(view: View, csv: Csv | None) -> float | None:
    """OLM registers webhooks and APIs before their pod runs. None unless the CSV is at that stage."""
    if csv is None or csv.phase in ("Succeeded", "Failed"):
        return None
    return timeouts.known_or_now(view, phases.unsettled_since(csv))


def _deployment_behind(service: Key) -> Key:
    """OLM names a Service after its Deployment."""
    return Key(kinds.DEPLOYMENT, service.namespace, service.name.removesuffix("-service"))


def causes_of_service(service: Key | None, csv: Key | None) -> tuple[Cause, ...]:
    """Returns the findings that explain why a Service does not answer."""
    keys = (_deployment_behind(service) if service else None, csv)
    return tuple(Cause(key, (codes.DEPLOYMENT_NOT_READY,), related=key == csv) for key in keys if key)
