"""The logs that bear on a selection: its own pods', then OLM's lines about it."""

from typing import NamedTuple

from console.analysis.olm import component_of
from console.model import kinds, names
from console.model.kinds import Key
from console.model.workloads import Pod
from console.session.session import Session
from widgets.selection import Selection

_NAMED_BY_OLM = (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.DEPLOYMENT, kinds.CATALOG_SOURCE)


class LogTarget(NamedTuple):
    pod: Key
    container: str
    about: tuple[str, ...] = ()  # If any, only lines that hold one of these are wanted.

    @property
    def title(self) -> str:
        return f"{self.pod.name} › {self.container}"

    @property
    def note(self) -> str:
        return f"lines on {self.about[0]}" if self.about else ""

    def wants(self, line: str) -> bool:
        return not self.about or any(name in line for name in self.about)


def log_targets(session: Session, selection: Selection) -> list[LogTarget]:
    """The likeliest first. This takes the session's lock."""
    node, operator = selection.node, selection.operator
    near = [each for tree in (node, operator) if tree for each in tree.walk()]
    about = tuple(
        dict.fromkeys(each.key.name for each in (operator.walk() if operator else ()) if each.key.kind in _NAMED_BY_OLM)
    )
    with session.reading() as view:
        own = [pod for key in dict.fromkeys(each.key for each in near) if (pod := view.get(Pod, key))]
        olm = [pod for pod in view.all(Pod) if component_of(pod) and pod not in own]
    own.sort(key=lambda pod: pod.deleting and pod.key != selection.key)
    resolving = node is not None and node.key.kind in (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CATALOG_SOURCE)
    olm.sort(key=lambda pod: (component_of(pod) == names.CATALOG_OPERATOR) != resolving)
    if not about and selection.key:
        about = (selection.key.name,)
    return [
        LogTarget(pod.key, container, wanted)
        for pods, wanted in ((own, ()), (olm, about))
        for pod in pods
        for container in _containers(pod)
    ]


def _containers(pod: Pod) -> list[str]:
    """One in trouble first. Init containers come last otherwise."""
    troubled = [each.name for each in pod.statuses if each.restarts and not each.ready]
    rest = (*(each.name for each in pod.containers), *(each.name for each in pod.statuses))
    return list(dict.fromkeys((*troubled, *rest)))
