"""Why a pod is not running."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from console.analysis.probes import ProbeKill, probe_kill
from console.analysis.wording import because, lines, place
from console.model import kinds
from console.model.commands import Command, kubectl
from console.model.kinds import Key
from console.model.platform import KubeEvent
from console.model.text import count
from console.model.workloads import Container, ContainerStatus, Pod
from console.state.indexes import index
from console.state.view import View

_CANNOT_PULL = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull")
_CANNOT_START = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_RESTARTS_OF_A_LOOP = 3
_NOT_FOUND = re.compile(r'(secret|configmap) "([^"]{1,253})" not found')
_PULL_ADVICE = {
    "toomanyrequests": "The registry limits pulls: give the nodes credentials for it, or use a mirror.",
    "unauthorized|authentication required|denied": "The registry refuses the pull: add a valid pull secret for it.",
    "x509": "The nodes do not trust the registry's certificate: add its CA to them.",
    "no match for platform|no image found in": "It is not built for this node's architecture: use a version that is.",
    "manifest unknown|not found": "The registry lacks that image: push or mirror it, or use a version that exists.",
    "no such host|timeout|connection refused": "The nodes cannot reach the registry: mirror it, or fix proxy or DNS.",
}


class PodProblem(NamedTuple):
    pod: Pod
    kind: Literal["pull", "memory", "crash", "probe", "start", "schedule", "evicted"]
    what: str  # Follows "its pod".
    evidence: tuple[str, ...]
    advice: str
    container: str = ""
    message: str = ""  # The kubelet's or the scheduler's reason, or the container's termination message.
    probe: ProbeKill | None = None

    @property
    def outlives_restart(self) -> bool:
        return self.kind in ("pull", "start", "schedule", "probe")

    @property
    def commands(self) -> tuple[Command, ...]:
        logs = kubectl("logs", "-n", self.pod.namespace, self.pod.name, "-c", self.container, "--previous")
        return (logs,) if self.kind in ("crash", "probe") else ()

    @property
    def since(self) -> float | None:
        condition = self.pod.condition("Ready") or self.pod.condition("PodScheduled")
        return (condition.since if condition else None) or self.pod.meta.created


def pull_advice(message: str) -> str:
    known = (advice for pattern, advice in _PULL_ADVICE.items() if re.search(pattern, message))
    return next(known, "Check that the image exists, and that the node has the pull secret or mirror for its registry.")


def start_advice(message: str, namespace: str) -> str:
    """For the kubelet's reason not to start a container, or not to mount its volume."""
    if missing := _NOT_FOUND.search(message):
        return f"Create {missing[1]} {missing[2]} in {place(namespace)}."
    if "runAsNonRoot" in message:
        return (
            "Its manifest and its image disagree, so a restart will not help. Use another release, or set a numeric "
            "securityContext.runAsUser in the manifest: for an operator, in its CSV."
        )
    return "Correct what the kubelet's message names."


@index(KubeEvent, per_namespace=True)
def _by_pod(event: KubeEvent) -> list[Key]:
    return [event.about] if event.about.kind == kinds.POD and (event.warning or event.reason == "Killing") else []


def events_of(view: View, pod: Pod) -> list[KubeEvent]:
    """Returns a pod's warnings, and the Events that say why a container was killed."""
    return view.lookup(_by_pod, pod.key, pod.namespace)


def first_problem(pods: Iterable[Pod], view: View | None = None) -> PodProblem | None:
    """Returns the problem of the first pod that has one. With a view, Events count as evidence."""
    present = [pod for pod in pods if not pod.deleting]
    # An evicted pod remains after it was replaced, so it counts only if there is no other.
    current = [pod for pod in present if pod.phase != "Failed"] or present
    return next(filter(None, (pod_problem(pod, view) for pod in current)), None)


def pod_problem(pod: Pod, view: View | None = None) -> PodProblem | None:
    """Returns None for a pod that is ready, or may only be starting."""
    if pod.ready or pod.deleting:
        return None
    for status in pod.statuses:
        if not status.ready and (problem := _container_problem(pod, status, view)):
            return problem
    scheduled = pod.condition("PodScheduled")
    if scheduled and scheduled.false:
        return PodProblem(
            pod,
            "schedule",
            "fits on no node",
            (f"Pod {pod.name} is {scheduled.reason or 'not scheduled'}{because(scheduled.message)}",),
            "Free or add a node that fits, or relax the pod's requests, node selector or tolerations.",
            message=scheduled.message,
        )
    if pod.phase == "Failed" and pod.reason:
        evidence = (f"Pod {pod.name} is {pod.reason}{because(pod.message)}",)
        return PodProblem(
            pod, "evicted", "was stopped by its node", evidence, "Look at that node's conditions.", message=pod.message
        )
    return None


def _container_problem(pod: Pod, status: ContainerStatus, view: View | None) -> PodProblem | None:
    spec = next((container for container in pod.containers if container.name == status.name), None)
    container = f"{'Init container' if status.init else 'Container'} {status.name} of pod {pod.name}"
    waits = status.waiting and f"{container} is in {status.waiting}{because(status.message)}"
    if status.waiting in _CANNOT_PULL:
        image = status.image or (spec.image if spec else "")
        advice = pull_advice(status.message)
        return PodProblem(
            pod, "pull", f"cannot pull its image {image}".strip(), lines(waits), advice, status.name, status.message
        )
    if status.waiting in _CANNOT_START:
        advice = start_advice(status.message, pod.namespace)
        return PodProblem(
            pod,
            "start",
            f"cannot start container {status.name}{because(status.message.partition(' (pod: ')[0])[:-1]}",
            lines(waits),
            advice,
            status.name,
            status.message,
        )
    looping = status.waiting == "CrashLoopBackOff" or (
        status.restarts >= _RESTARTS_OF_A_LOOP and status.exit_code != 0 and status.started is None
    )
    ended = status.exit_reason and (
        f"{container} last ended as {status.exit_reason} with exit code {status.exit_code}, "
        f"and has had {count(status.restarts, 'restart')}."
    )
    if status.exit_reason == "OOMKilled" and (status.started is None or status.restarts > 1):
        limit = f" at its limit of {spec.memory_limit}" if spec and spec.memory_limit else ""
        what = f"runs out of memory{limit} (OOMKilled)"
        return PodProblem(pod, "memory", what, lines(ended, waits), "Raise its memory limit.", status.name)
    if not looping:
        return None
    said = status.exit_message.strip() and f"Its termination message is{because(status.exit_message)}"
    evidence = lines(ended, said, waits)
    if kill := probe_kill(status, spec.probes if spec else (), events_of(view, pod) if view else ()):
        return _killed_by_probe(pod, status, spec, kill, evidence)
    code = f" (exit code {status.exit_code})" if status.exit_reason else ""
    what = f"crashes each time that it starts{code}"
    return PodProblem(pod, "crash", what, evidence, "Its log says why it ends.", status.name, status.exit_message)


def _killed_by_probe(
    pod: Pod, status: ContainerStatus, spec: Container | None, kill: ProbeKill, evidence: tuple[str, ...]
) -> PodProblem:
    ran = "" if status.ran_for is None else f" The container last ran for {status.ran_for:.0f} seconds."
    limit = f"Its CPU limit is {spec.cpu_limit}: raise it" if spec and spec.cpu_limit else "Give it more CPU"
    return PodProblem(
        pod,
        "probe",
        f"is killed each time that it starts, {'by' if kill.event else 'most likely by'} its {kill.type} probe",
        lines(
            kill.event and f"The kubelet says{because(kill.event.message)}",
            kill.probe and f"The {kill.type} probe allows {kill.probe.allows} seconds.{ran}",
            *evidence,
        ),
        f"The container does not answer the probe in time, so a restart will not help. {limit}.",
        status.name,
        status.exit_message,
        kill,
    )
