"""OLM's own two controllers, which may live in any namespace."""

from typing import TypeVar

from console.model import kinds, names
from console.model.record import Record
from console.model.workloads import Deployment, Pod
from console.state.indexes import index
from console.state.view import View

Workload = TypeVar("Workload", Deployment, Pod)

_COMPONENTS = (names.OLM_OPERATOR, names.CATALOG_OPERATOR)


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
