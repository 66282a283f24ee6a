"""Why a pod is not running, from its status, its termination message, its probes and its Events."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from console.analysis.probes import ProbeKill, probe_kill
from console.analysis.wording import because, lines
from console.model import kinds
from console.model.commands import Command, kubectl
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.platform import KubeEvent
from console.model.text import count, listing
from console.model.workloads import Container, ContainerStatus, Pod
from console.olm.messages import Origin, Reading, read_log, read_message, read_pull_error
from console.state.indexes import index
from console.state.view import View

_CANNOT_PULL = ("ImagePullBackOff", "ErrImagePull", "InvalidImageName", "ErrImageNeverPull")
_CANNOT_START = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_RESTARTS_OF_A_LOOP = 3

ProblemKind = Literal["pull", "memory", "crash", "probe", "start", "schedule", "evicted", "terminating"]


class PodProblem(NamedTuple):
    pod: Pod
    kind: ProblemKind
    what: str  # Follows "its pod".
    evidence: tuple[str, ...]
    advice: str
    container: str = ""
    message: str = ""  # The kubelet's or the scheduler's reason, or the container's termination message.
    probe: ProbeKill | None = None
    reading: Reading | None = None  # What the table of known errors says about `message`.

    @property
    def cause(self) -> str:
        """A sentence that explains `what`. Empty if the objects do not tell."""
        return self.reading.explanation if self.reading and self.reading.conclusive else ""

    @property
    def outlives_restart(self) -> bool:
        lasting = ("pull", "start", "schedule", "probe", "terminating")
        return self.kind in lasting or (self.kind == "crash" and bool(self.cause))

    @property
    def commands(self) -> tuple[Command, ...]:
        if self.kind == "terminating":
            delete = kubectl("delete", "pod", self.pod.name, "-n", self.pod.namespace, "--force", "--grace-period=0")
            return () if self.pod.meta.finalizers else (delete,)
        if self.reading and (self.cause or self.kind != "crash"):
            return self.reading.commands
        logs = kubectl("logs", "-n", self.pod.namespace, self.pod.name, "-c", self.container, "--previous")
        return (logs,) if self.kind in ("crash", "probe") else ()

    @property
    def since(self) -> float | None:
        condition = self.pod.condition("Ready") or self.pod.condition("PodScheduled")
        return (condition.since if condition else None) or self.pod.meta.created


@index(KubeEvent, per_namespace=True, order=lambda event: (-(event.last_seen or 0), event.key))
def _by_pod(event: KubeEvent) -> list[Key]:
    return [event.about] if event.about.kind == kinds.POD and (event.warning or event.reason == "Killing") else []


def events_of(view: View, pod: Pod) -> list[KubeEvent]:
    """Returns a pod's warnings and the Events that say why a container was killed, newest first."""
    return view.lookup(_by_pod, pod.key, pod.namespace)


def first_problem(pods: Iterable[Pod], view: View | None = None, origin: Origin = Origin.POD) -> PodProblem | None:
    """Returns the problem of the first pod that has one."""
    present = [pod for pod in pods if not pod.deleting]
    # An evicted pod remains after it was replaced, so it counts only if there is no other.
    current = [pod for pod in present if pod.phase != "Failed"] or present
    return next(filter(None, (pod_problem(pod, view, origin) for pod in current)), None)


def pod_problem(pod: Pod, view: View | None = None, origin: Origin = Origin.POD) -> PodProblem | None:
    """Returns None for a pod that is ready, or may only be starting. With a view, Events count as evidence."""
    if pod.ready or pod.deleting:
        return None
    for status in pod.statuses:
        if not status.ready and (problem := _FailingContainer(pod, status, view, origin).problem()):
            return problem
    scheduled = pod.condition("PodScheduled")
    if scheduled and scheduled.false:
        evidence = f"Pod {pod.name} is {scheduled.reason or 'not scheduled'}{because(scheduled.message)}"
        advice = "Add a node that fits, or relax the pod's requests, node selector or tolerations."
        problem = PodProblem(pod, "schedule", "cannot be scheduled", (evidence,), advice, message=scheduled.message)
    elif pod.phase == "Failed" and pod.reason:
        evidence = f"Pod {pod.name} is {pod.reason}{because(pod.message)}"
        advice = f"Check the conditions of {f'node {pod.node}' if pod.node else 'the node'}."
        problem = PodProblem(pod, "evicted", "was stopped by its node", (evidence,), advice, message=pod.message)
    else:
        return None
    return _explained(problem, read_message(problem.message, origin, namespace=pod.namespace, pod=pod.name))


def _explained(problem: PodProblem, reading: Reading | None) -> PodProblem:
    return problem._replace(reading=reading, advice=reading.next_step) if reading else problem


class _FailingContainer:
    def __init__(self, pod: Pod, status: ContainerStatus, view: View | None, origin: Origin) -> None:
        self._pod, self._status, self._view, self._origin = pod, status, view, origin
        self._spec = next((spec for spec in pod.containers if spec.name == status.name), Container(status.name))
        self._title = f"{'Init container' if status.init else 'Container'} {status.name} of pod {pod.name}"
        self._image = masked_text(status.image or self._spec.image)
        self._known = {"namespace": pod.namespace, "pod": pod.name, "container": status.name, "image": self._image}

    def problem(self) -> PodProblem | None:
        status = self._status
        if status.waiting in _CANNOT_PULL:
            return self._pull()
        if status.waiting in _CANNOT_START:
            return self._start()
        if status.exit_reason == "OOMKilled" and (status.started is None or status.restarts > 1):
            return self._memory()
        between_runs = status.restarts >= _RESTARTS_OF_A_LOOP and status.exit_code != 0 and status.started is None
        if status.waiting != "CrashLoopBackOff" and not between_runs:
            return None
        kill = probe_kill(status, self._spec.probes, self._events())
        crash = self._crash()
        return self._killed_by_probe(kill) if kill and not crash.cause else crash

    def _events(self) -> list[KubeEvent]:
        return events_of(self._view, self._pod) if self._view else []

    def _problem(self, kind: ProblemKind, what: str, advice: str, message: str, *evidence: object) -> PodProblem:
        status, said = self._status, masked_text(self._status.exit_message)
        ended = status.exit_reason and (
            f"{self._title} last ended as {status.exit_reason} with exit code {status.exit_code}, "
            f"and has had {count(status.restarts, 'restart')}."
        )
        # After a crash, the kubelet's message only repeats the back-off time.
        detail = "" if ended and status.waiting == "CrashLoopBackOff" else masked_text(status.message)
        observed = (
            ended,
            said.strip() and f"Its termination message is{because(said)}",
            status.waiting and f"{self._title} is in {status.waiting}{because(detail)}",
        )
        return PodProblem(self._pod, kind, what, lines(*evidence, *observed), advice, status.name, message)

    def _pull(self) -> PodProblem:
        """Between attempts the status may only say "Back-off", and then an Event has the registry's answer."""
        status = self._status
        own = masked_text(f"{status.waiting}: {status.message}")
        failures = (masked_text(event.message) for event in self._events() if "Failed to pull" in event.message)
        texts = [own, *(text for text in failures if self._image in text or len(self._pod.statuses) == 1)]
        readings = [(text, read_pull_error(text, self._origin, **self._known)) for text in texts]
        text, reading = next((pair for pair in readings if pair[1].conclusive), readings[len(texts) > 1])
        what = f"cannot pull its image {self._image}".strip()
        problem = self._problem("pull", what, "", text, text != own and f"The kubelet reports{because(text)}")
        problem = _explained(problem, reading)
        if reading.id == "registry-refuses" and (secrets := listing(self._pod.pull_secrets)):
            advice = (
                f"The pod already uses the pull secret {secrets}. Check that the Secret exists, that it has an entry "
                "for this registry, and that its credentials are valid for this repository."
            )
            return problem._replace(advice=advice)
        return problem

    def _start(self) -> PodProblem:
        message = masked_text(self._status.message)
        reading = read_message(message, self._origin, **self._known)
        reason = "" if reading and reading.conclusive else because(message.partition(" (pod: ")[0])[:-1]
        advice = "Correct the problem that the kubelet reports."
        problem = self._problem("start", f"cannot start container {self._status.name}{reason}", advice, message)
        return _explained(problem, reading)

    def _memory(self) -> PodProblem:
        if limit := self._spec.memory_limit:
            what, advice = f"runs out of memory at its limit of {limit} (OOMKilled)", "Raise the memory limit."
        else:
            what = "runs out of memory (OOMKilled)"
            advice = "No memory limit was seen. Free memory on the node, or raise the pod's memory request."
        return self._problem("memory", what, advice, "")

    def _crash(self) -> PodProblem:
        status, message = self._status, masked_text(self._status.exit_message).strip()
        reading = read_log(message, self._origin, **self._known) if message else None
        what = "crashes each time that it starts" + (f" (exit code {status.exit_code})" if status.exit_reason else "")
        advice = (
            "Read the container's log to find out why it exits. To look up the error, pipe the log into "
            "`olmconsole explain -`."
        )
        if message:
            advice = "Correct the error in the termination message. The container's log has more detail."
        return _explained(self._problem("crash", what, advice, message), reading)

    def _killed_by_probe(self, kill: ProbeKill) -> PodProblem:
        ran_for, limit = self._status.ran_for, self._spec.cpu_limit
        ran = "" if ran_for is None else f" The container last ran for {ran_for:.0f} seconds."
        how = "by" if kill.event else "most likely by"
        if kill.event and "statuscode: 5" in kill.event.message:
            advice = "The container answers the probe with an error. Its log says which health check fails."
        else:
            cpu = f"raise its CPU limit, which is {limit}" if limit else "raise its CPU request"
            advice = (
                "The container does not answer the probe in time, so a restart will not help. If its log shows that "
                f"it is still starting when it is killed, {cpu}."
            )
        return self._problem(
            "probe",
            f"is killed each time that it starts, {how} its {kill.type} probe",
            advice,
            self._status.exit_message,
            kill.event and f"The kubelet reports{because(kill.event.message)}",
            kill.probe and f"The {kill.type} probe allows {kill.probe.allows} seconds.{ran}",
        )._replace(probe=kill)
