"""The kubelet and the scheduler. A pod's fate follows from its spec and from the registry."""

from console.demo.controller import Controller
from console.demo.controllers.unpack import unpacked_content
from console.demo.documents import filled
from console.model import kinds, names
from console.model.clock import format_time
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.workloads import ContainerStatus, Pod

_START_SECONDS = 1
_PULL_RETRY_SECONDS = 15
_FIRST_BACK_OFF, _LONGEST_BACK_OFF = 10, 300
_LEAST_MEBIBYTES = 64
_NODE_LABELS = {"kubernetes.io/os": "linux"}
_INITIALIZING = {"waiting": {"reason": "PodInitializing"}}
_NO_NODE = "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector."


class Kubelet(Controller):
    WRITER = "kubelet"
    WATCHES = (kinds.POD,)
    DELAY = 0.1

    def start(self) -> None:
        # The API's timestamps are whole seconds, which is too coarse to time a start by.
        self._first_seen: dict[str, dict[str, float]] = {}

    def reconcile(self, namespace: str) -> None:
        pods = self.cache.all(Pod, namespace)
        before = self._first_seen.get(namespace, {})
        seen = self._first_seen[namespace] = {pod.uid: before.get(pod.uid, self.now) for pod in pods}
        for pod in pods:
            if not pod.deleting and pod.phase not in ("Succeeded", "Failed"):
                status = self._status(pod, seen[pod.uid])
                if status.get("phase") == "Succeeded" and names.UNPACK_JOB in pod.meta.labels:
                    self._unpack(pod)
                self.patch(pod.key, {"status": status}, status=True)

    def _unpack(self, pod: Pod) -> None:
        image = self.cache.document(pod)["spec"]["initContainers"][-1]["image"]
        config_map = Key(kinds.CONFIG_MAP, pod.namespace, pod.meta.labels[names.UNPACK_JOB])
        self.cluster.patch(config_map, unpacked_content(self.world.registry.bundle(image)))

    def _status(self, pod: Pod, seen: float) -> Json:
        spec = Fields(self.cache.document(pod)).at("spec")
        if not spec.mapping("nodeSelector").items() <= _NODE_LABELS.items():
            return {"conditions": [self.condition(pod, "PodScheduled", False, "Unschedulable", _NO_NODE)]}
        inits = [self._container(pod, container, seen, ends=True) for container in spec.each("initContainers")]
        if _all_ended(inits):
            ends = spec.text("restartPolicy") == "Never"
            mains = [self._container(pod, container, seen, ends=ends) for container in spec.each("containers")]
        else:
            mains = [_described(container, _INITIALIZING) for container in spec.each("containers")]
        started = all(reported["restartCount"] or "running" in reported["state"] for reported in mains)
        phase = "Succeeded" if _all_ended(mains) else "Running" if started else "Pending"
        unready = " ".join(reported["name"] for reported in mains if not reported["ready"])
        why = ("ContainersNotReady", f"containers with unready status: [{unready}]") if unready else ()
        conditions = [self.condition(pod, "PodScheduled", True), self.condition(pod, "Ready", not unready, *why)]
        statuses = {"initContainerStatuses": inits, "containerStatuses": mains}
        return filled({"phase": phase, "conditions": conditions} | statuses)

    def _container(self, pod: Pod, container: Fields, seen: float, *, ends: bool) -> Json:
        if not self.elapsed(pod.namespace, seen, _START_SECONDS):
            return _described(container, {"waiting": {"reason": "ContainerCreating"}})
        image = container.text("image")
        before = next((reported for reported in pod.statuses if reported.name == container.text("name")), None)
        if not (before and (before.started or before.exited)) and not self.world.registry.has(image):
            self.schedule(pod.namespace, self.now + _PULL_RETRY_SECONDS * self.world.pace)
            message = f'Back-off pulling image "{image}"'
            if not before or before.message != message:
                self.announce(pod, "Failed", f'Failed to pull image "{image}": manifest unknown', warning=True)
            return _described(container, {"waiting": {"reason": "ImagePullBackOff", "message": message}})
        if death := self._death(pod, container):
            return self._crashing(pod, container, death, before)
        started = format_time((before and (before.started or before.exited)) or self.now)
        if ends:
            return _described(container, {"terminated": {"exitCode": 0, "reason": "Completed", "finishedAt": started}})
        probe = container.at("readinessProbe").number("initialDelaySeconds")
        ready = self.elapsed(pod.namespace, seen, _START_SECONDS + probe)
        return _described(container, {"running": {"startedAt": started}}) | {"ready": ready}

    def _death(self, pod: Pod, container: Fields) -> Json | None:
        limit = container.at("resources", "limits").text("memory").removesuffix("Mi")
        if limit.isdecimal() and int(limit) < _LEAST_MEBIBYTES:
            return {"reason": "OOMKilled", "exitCode": 137}
        if pod.uid in self.world.broken_pods or container.texts("command") == ("false",):
            return {"reason": "Error", "exitCode": 1}
        return None

    def _crashing(self, pod: Pod, container: Fields, death: Json, before: ContainerStatus | None) -> Json:
        restarts, exited = (before.restarts, before.exited) if before else (0, None)
        if not restarts or exited is None or self.elapsed(pod.namespace, exited, _back_off(restarts)):
            restarts, exited = restarts + 1, self.now
        name = container.text("name")
        message = f"back-off {_back_off(restarts)}s restarting failed container={name} pod={pod.name}"
        return _described(container, {"waiting": {"reason": "CrashLoopBackOff", "message": message}}) | {
            "restartCount": restarts,
            "lastState": {"terminated": death | {"finishedAt": format_time(exited)}},
        }


def _all_ended(statuses: list[Json]) -> bool:
    return all("terminated" in reported["state"] for reported in statuses)


def _back_off(restarts: int) -> int:
    return min(_FIRST_BACK_OFF << min(restarts - 1, 5), _LONGEST_BACK_OFF)


def _described(container: Fields, state: Json) -> Json:
    identity = {"name": container.text("name"), "image": container.text("image"), "imageID": ""}
    return identity | {"state": state, "lastState": {}, "ready": False, "restartCount": 0}
