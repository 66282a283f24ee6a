"""Why a pod is not running."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from console.analysis.wording import because, lines, place
from console.model.commands import Command, kubectl
from console.model.platform import KubeEvent
from console.model.text import count
from console.model.workloads import ContainerStatus, Pod

_CANNOT_PULL = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull")
_CANNOT_START = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_RESTARTS_OF_A_LOOP = 3
_PROBE_FAILED = re.compile("(Liveness|Startup) probe failed|failed (liveness|startup) probe")
_NOT_FOUND = re.compile(r'(secret|configmap) "([^"]{1,253})" not found')
_SIGNALLED = (137, 143)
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

    @property
    def outlives_restart(self) -> bool:
        return self.kind in ("pull", "start", "schedule")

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


def first_problem(pods: Iterable[Pod]) -> PodProblem | None:
    """An evicted pod lingers after it was replaced, so it speaks only if there is no other."""
    present = [pod for pod in pods if not pod.deleting]
    return next(filter(None, map(pod_problem, [pod for pod in present if pod.phase != "Failed"] or present)), None)


def pod_problem(pod: Pod) -> PodProblem | None:
    """None for a pod that is ready, or may only be starting."""
    if pod.ready or pod.deleting:
        return None
    for status in pod.statuses:
        if not status.ready and (problem := _container_problem(pod, status)):
            return problem
    scheduled = pod.condition("PodScheduled")
    if scheduled and scheduled.false:
        return PodProblem(
            pod,
            "schedule",
            "fits on no node",
            (f"Pod {pod.name} is {scheduled.reason or 'not scheduled'}{because(scheduled.message)}",),
            "Free or add a node that fits, or relax the pod's requests, node selector or tolerations.",
        )
    if pod.phase == "Failed" and pod.reason:
        evidence = (f"Pod {pod.name} is {pod.reason}{because(pod.message)}",)
        return PodProblem(pod, "evicted", "was stopped by its node", evidence, "Look at that node's conditions.")
    return None


def with_probe_evidence(problem: PodProblem, events: Iterable[KubeEvent]) -> PodProblem:
    """A container that the kubelet kills looks like one that crashes, but for its Events and its exit code."""
    pod, name = problem.pod, problem.container
    failed = next((event for event in events if _PROBE_FAILED.search(event.message)), None)
    probed = any(container.name == name and container.has_liveness_probe for container in pod.containers)
    exit_code = next((status.exit_code for status in pod.statuses if status.name == name), 0)
    # A process that dies by itself fails its probes too.
    if problem.kind != "crash" or exit_code == 1 or not (failed or (probed and exit_code in _SIGNALLED)):
        return problem
    return problem._replace(
        kind="probe",
        what=f"is killed each time that it starts, {'by' if failed else 'most likely by'} its liveness probe",
        evidence=lines(failed and f"The kubelet says{because(failed.message)}", *problem.evidence),
        advice="It does not answer the probe in time, most often for lack of CPU while it starts. Raise its CPU limit.",
    )


def _container_problem(pod: Pod, status: ContainerStatus) -> PodProblem | None:
    spec = next((container for container in pod.containers if container.name == status.name), None)
    container = f"{'Init container' if status.init else 'Container'} {status.name} of pod {pod.name}"
    waits = status.waiting and f"{container} is in {status.waiting}{because(status.message)}"
    if status.waiting in _CANNOT_PULL:
        image = status.image or (spec.image if spec else "")
        advice = pull_advice(status.message)
        return PodProblem(pod, "pull", f"cannot pull its image {image}".strip(), lines(waits), advice, status.name)
    if status.waiting in _CANNOT_START:
        advice = start_advice(status.message, pod.namespace)
        return PodProblem(
            pod,
            "start",
            f"cannot start container {status.name}{because(status.message.partition(' (pod: ')[0])[:-1]}",
            lines(waits),
            advice,
            status.name,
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
    if looping:
        code = f" (exit code {status.exit_code})" if status.exit_reason else ""
        what = f"crashes each time that it starts{code}"
        return PodProblem(pod, "crash", what, lines(ended, waits), "Its log says why it ends.", status.name)
    return None
