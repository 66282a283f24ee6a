"""A node for real OLM: the demo's kubelet decides each pod's fate, and OLM's and the catalogs' pods are processes."""

import contextlib
from dataclasses import dataclass

from console.demo.controller import Controller
from console.demo.controllers.endpoints import ServiceEndpoints
from console.demo.controllers.kubelet import Kubelet
from console.demo.controllers.parent import ParentOperator
from console.demo.world import World
from console.model import kinds, names
from console.model.clock import SystemClock
from console.model.workloads import Pod
from tests.apiserver.programs import free_ports
from tests.real_olm.catalogs import port_file, write_catalog
from tests.real_olm.programs import COMPONENTS, Processes
from tests.simulated import ServerAdmin, simulating

_PACE = 0.4
CRASH_LABEL = "test.example/crash"
_CACHED = (kinds.CSV, kinds.EVENT, kinds.ENDPOINTS, kinds.ENDPOINT_SLICE)


@dataclass
class NodeWorld(World):
    processes: Processes = None


class NodeAdmin(ServerAdmin):
    def break_pod(self, pod):
        """By a label, since the pod's node may be in another process."""
        self.cluster.patch(pod, {"metadata": {"labels": {CRASH_LABEL: ""}}})
        self.wait_for_condition(pod, "Ready", "False")


class ContainerRuntime(Controller):
    WRITER = "kubelet"
    WATCHES = (kinds.POD,)
    DELAY = 0

    def start(self):
        self._started = {}  # By the pod's key: the file with its port, if it serves a catalog.

    def reconcile(self, namespace):
        pods = self.cache.all(Pod, namespace)
        self.world.broken_pods |= {pod.uid for pod in pods if CRASH_LABEL in pod.meta.labels}
        running = {pod.key: pod for pod in pods if not pod.deleting and any(status.started for status in pod.statuses)}
        for key in [key for key in self._started if key.namespace == namespace and key not in running]:
            self.world.processes.stop(key.name)
            if served := self._started.pop(key):
                served.unlink(missing_ok=True)
        for pod in running.values():
            if pod.meta.labels.get("app") in COMPONENTS:
                self._run_olm(pod)
            elif names.CATALOG_POD in pod.meta.labels and pod.key not in self._started:
                self._serve_catalog(pod)

    def _run_olm(self, pod):
        # OLM exits by itself once it has labelled all that it owns, and expects to be started again.
        self.schedule(pod.namespace, self.now + 1)
        if not self.world.processes.is_running(pod.name):
            self.world.processes.start_olm(pod.name, pod.meta.labels["app"], pod.containers[0].image)
            self._started[pod.key] = None

    def _serve_catalog(self, pod):
        processes, (port,) = self.world.processes, free_ports(1)
        content = processes.folder / "catalogs" / pod.uid
        write_catalog(content / "packages", self.world.registry.offers(pod.containers[0].image))
        processes.start(pod.name, "fbcserve", content / "packages", content / "cache", port)
        host = f"{pod.meta.labels[names.CATALOG_POD]}.{pod.namespace}.svc"
        self._started[pod.key] = port_file(processes.folder, host)
        self._started[pod.key].write_text(str(port))


@contextlib.contextmanager
def node(server, folder, prefix):
    """Runs the pods of the namespaces whose names begin with `prefix`. Yields an admin who can break them."""
    controllers = (ContainerRuntime, Kubelet, ServiceEndpoints, ParentOperator)
    with contextlib.closing(Processes(folder)) as processes:
        world = NodeWorld(SystemClock(), pace=_PACE, processes=processes)
        with simulating(server, world, controllers, _CACHED, prefix=prefix, admin_type=NodeAdmin) as admin:
            yield admin
