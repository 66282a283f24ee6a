"""The logs that are relevant to a selection: those of its own pods, then the lines in OLM's logs that mention it."""

from typing import NamedTuple

from console.analysis.olm import component_of
from console.analysis.olm_v1 import v1_component_of
from console.model import kinds, names
from console.model.kinds import Key
from console.model.workloads import Pod
from console.session.session import Session
from widgets.selection import Selection

_RESOLVED = (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CATALOG_SOURCE, kinds.CLUSTER_CATALOG)
_OF_V1 = (kinds.CLUSTER_EXTENSION, kinds.CLUSTER_CATALOG)
_NAMED_BY_OLM = (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.DEPLOYMENT, kinds.CATALOG_SOURCE, *_OF_V1)


class LogTarget(NamedTuple):
    pod: Key
    container: str
    about: tuple[str, ...] = ()  # If any, only lines that hold one of these are wanted.

    @property
    def title(self) -> str:
        return f"{self.pod.name} › {self.container}"

    @property
    def note(self) -> str:
        return f"lines about {self.about[0]}" if self.about else ""

    def wants(self, line: str) -> bool:
        return not self.about or any(name in line for name in self.about)


def log_targets(session: Session, selection: Selection) -> list[LogTarget]:
    """Return the containers whose logs can be shown, the most relevant first. This takes the session's lock."""
    node, operator = selection.node, selection.operator
    near = [part for tree in (node, operator) if tree for part in tree.walk()]
    about = tuple(
        dict.fromkeys(part.key.name for part in (operator.walk() if operator else ()) if part.key.kind in _NAMED_BY_OLM)
    )
    controller = v1_component_of if any(part.key.kind in _OF_V1 for part in near) else component_of
    with session.reading() as view:
        own = [pod for key in dict.fromkeys(part.key for part in near) if (pod := view.get(Pod, key))]
        olm = [pod for pod in view.all(Pod) if controller(pod) and pod not in own]
    own.sort(key=lambda pod: pod.deleting and pod.key != selection.key)
    resolving = node is not None and node.key.kind in _RESOLVED
    olm.sort(key=lambda pod: (controller(pod) in (names.CATALOG_OPERATOR, names.CATALOGD)) != resolving)
    if not about and selection.key:
        about = (selection.key.name,)
    return [
        LogTarget(pod.key, container, wanted)
        for pods, wanted in ((own, ()), (olm, about))
        for pod in pods
        for container in _containers(pod)
    ]


def _containers(pod: Pod) -> list[str]:
    """Return the pod's containers: failing ones first, and other init containers last."""
    failing = [status.name for status in pod.statuses if status.restarts and not status.ready]
    rest = (*(container.name for container in pod.containers), *(container.name for container in pod.statuses))
    return list(dict.fromkeys((*failing, *rest)))
