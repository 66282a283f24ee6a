"""The two controllers of OLM v1."""

from console.model import kinds, names
from console.model.record import Record
from console.model.workloads import Deployment
from console.state.indexes import index
from console.state.view import View

V1_COMPONENTS = (names.OPERATOR_CONTROLLER, names.CATALOGD)


def controller_deployment(component: str) -> str:
    """Return the name of its Deployment, which is also its pods' label `control-plane`."""
    return f"{component}-controller-manager"


def v1_component_of(workload: Record) -> str:
    """Return which controller a Deployment or pod is. It is empty for any other workload."""
    name = workload.name if workload.key.kind == kinds.DEPLOYMENT else workload.meta.labels.get("control-plane")
    return next((component for component in V1_COMPONENTS if name == controller_deployment(component)), "")


@index(Deployment)
def _by_component(deployment: Deployment) -> list[str]:
    return [component] if (component := v1_component_of(deployment)) else []


def controller_of(view: View, component: str) -> Deployment | None:
    return next(iter(view.lookup(_by_component, component)), None)
