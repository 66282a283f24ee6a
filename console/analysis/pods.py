"""Why a pod is not running."""

from collections.abc import Iterable
from typing import NamedTuple

from console.analysis.wording import because, lines
from console.model.commands import Command, kubectl
from console.model.facts import PodProblemKind
from console.model.text import count
from console.model.workloads import ContainerStatus, Pod

_CANNOT_PULL = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull")
_CANNOT_START = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_RESTARTS_OF_A_LOOP = 3


class PodProblem(NamedTuple):
    pod: Pod
    kind: PodProblemKind
    what: str  # Follows "its pod".
    evidence: tuple[str, ...]
    advice: str
    container: str = ""

    @property
    def commands(self) -> tuple[Command, ...]:
        logs = kubectl("logs", "-n", self.pod.namespace, self.pod.name, "-c", self.container, "--previous")
        return (logs,) if self.kind == "crash" else ()

    @property
    def since(self) -> float | None:
        condition = self.pod.condition("Ready") or self.pod.condition("PodScheduled")
        return (condition.since if condition else None) or self.pod.meta.created


def first_problem(pods: Iterable[Pod]) -> PodProblem | None:
    """An evicted pod lingers after it was replaced, so it speaks only if there is no other."""
    present = [pod for pod in pods if not pod.deleting]
    return next(filter(None, map(pod_problem, [p for p in present if p.phase != "Failed"] or present)), None)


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


def _container_problem(pod: Pod, status: ContainerStatus) -> PodProblem | None:
    spec = next((container for container in pod.containers if container.name == status.name), None)
    container = f"{'Init container' if status.init else 'Container'} {status.name} of pod {pod.name}"
    waits = status.waiting and f"{container} is in {status.waiting}{because(status.message)}"
    if status.waiting in _CANNOT_PULL:
        image = status.image or (spec.image if spec else "")
        advice = "Check that the image exists, and that the node has the pull secret or mirror for its registry."
        return PodProblem(pod, "pull", f"cannot pull its image {image}".strip(), lines(waits), advice, status.name)
    if status.waiting in _CANNOT_START:
        advice = "Supply what the kubelet's message asks for, most often a Secret or a ConfigMap."
        return PodProblem(pod, "start", f"cannot start container {status.name}", lines(waits), advice, status.name)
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
        what = "crashes each time that it starts"
        return PodProblem(pod, "crash", what, lines(ended, waits), "Its log says why it ends.", status.name)
    return None
