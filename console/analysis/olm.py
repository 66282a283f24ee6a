"""OLM's own two controllers, which may live in any namespace."""

from typing import TypeVar

from console.model import kinds, names
from console.model.commands import Command, kubectl
from console.model.kinds import KINDS, Key
from console.model.record import Record
from console.model.serving import ApiService
from console.model.workloads import Deployment, Pod
from console.state.indexes import index
from console.state.view import View, memoized

Workload = TypeVar("Workload", Deployment, Pod)

PACKAGES_API = Key(kinds.API_SERVICE, "", f"v1.{KINDS[kinds.PACKAGE_MANIFEST].group}")
HOSTED = "This cluster has a hosted control plane, so OLM runs in the management cluster. Ask whoever runs it."

_COMPONENTS = (names.OLM_OPERATOR, names.CATALOG_OPERATOR)
USUAL_NAMESPACES = ("olm", "openshift-operator-lifecycle-manager")
_HOSTED_SERVICE = Key(kinds.SERVICE, "default", names.PACKAGE_SERVER)


def component_of(workload: Record) -> str:
    """Which of them a Deployment or pod is. Empty for any other."""
    if (label := workload.meta.labels.get("app", "")) in _COMPONENTS:
        return label
    is_olms_own = workload.key.kind == kinds.DEPLOYMENT and not workload.meta.owners
    return workload.name if is_olms_own and workload.name in _COMPONENTS else ""


@index(Deployment, Pod)
def _by_component(workload: Record) -> list[str]:
    return [component] if (component := component_of(workload)) else []


def workloads_of(view: View, type: type[Workload], component: str) -> list[Workload]:
    return [workload for workload in view.lookup(_by_component, component) if isinstance(workload, type)]


@memoized
def is_hosted(view: View) -> bool:
    """The guest of a hosted control plane runs no OLM, and reaches packageserver through a Service in `default`."""
    api = view.get(ApiService, PACKAGES_API)
    forwarded = api.service == _HOSTED_SERVICE if api else view.find(_HOSTED_SERVICE) is not None
    return forwarded and not workloads_of(view, Deployment, names.OLM_OPERATOR)


@memoized
def is_uninstalled(view: View) -> bool:
    """Whether OLM is provably not where it should be. Ask only once something shows that it does no work."""
    if is_hosted(view) or any(view.lookup(_by_component, component) for component in _COMPONENTS):
        return False
    return view.is_complete(kinds.DEPLOYMENT) or all(
        view.absent(Key(kinds.NAMESPACE, "", name)) or view.is_complete(kinds.DEPLOYMENT, name)
        for name in USUAL_NAMESPACES
    )


def log_commands(view: View, component: str) -> tuple[Command, ...]:
    deployments = workloads_of(view, Deployment, component)[-1:]
    return tuple(
        kubectl("logs", "-n", found.namespace, f"deployment/{found.name}", "--tail=500") for found in deployments
    )


@memoized
def keeps_protected_copies(view: View) -> bool:
    """Whether OLM still copies CSVs into the namespace `openshift` while copies are disabled."""
    deployments = workloads_of(view, Deployment, names.OLM_OPERATOR)
    return any("--protectedCopiedCSVNamespaces" in word for found in deployments for word in found.arguments)
