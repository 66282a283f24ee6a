"""Why a bundle was not unpacked, from the unpack pods, their Events and OLM's message, in that order."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from console.analysis.pods import PodProblem, first_problem
from console.analysis.unpack_jobs import failed_container, warnings_of
from console.analysis.wording import because, lines
from console.model.commands import Command, kubectl
from console.model.masking import masked_text
from console.model.workloads import ContainerStatus, Job, Pod
from console.olm.messages import Origin, Reading, Retry, read_log, read_message
from console.state.view import View

_RETRY = "Then delete the Job and the ConfigMap of the same name, so that OLM tries again."
_OLM_IMAGE_FLAGS = {"util": "--util-image", "extract": "--opmImage"}  # The container "pull" has the bundle image.


class UnpackCause(NamedTuple):
    explanation: str
    advice: str
    evidence: tuple[str, ...] = ()
    commands: tuple[Command, ...] = ()
    retry_helps: bool = True


def unpack_cause(
    view: View, jobs: Sequence[Job], pods: Sequence[Pod], message: str, known: Mapping[str, str]
) -> UnpackCause:
    has_failed = any(job.raised("Failed") for job in jobs)
    if ended := failed_container(pods):
        return _of_failed_container(*ended)
    if problem := first_problem(pods, view, Origin.UNPACK):
        return _of_pod_problem(problem, has_failed)
    for event in (event for job in jobs for event in warnings_of(view, job)):
        said = masked_text(event.message)
        if (reading := read_message(said, Origin.UNPACK, namespace=event.namespace)) and reading.conclusive:
            return _of_reading(reading)._replace(evidence=(f"An Event of {event.about} says{because(said)}",))
    failures = (failed.message for job in jobs if (failed := job.raised("Failed")))
    if reading := read_message(" ".join((message, *failures)), Origin.UNPACK, **known):
        return _of_reading(reading)
    advice = f"Read the status and the log of the unpack Job's pod, in the CatalogSource's namespace. {_RETRY}"
    return UnpackCause("OLM does not say why.", advice)


def _of_reading(reading: Reading) -> UnpackCause:
    return UnpackCause(reading.explanation, reading.advice, (), reading.commands, reading.retry is not Retry.NEVER)


def _of_pod_problem(problem: PodProblem, has_failed: bool) -> UnpackCause:
    explanation, advice = f"The unpack pod {problem.what}. {problem.cause}".rstrip(), problem.advice
    if problem.kind == "pull" and (flag := _OLM_IMAGE_FLAGS.get(problem.container)):
        explanation += " This is OLM's own helper image, so the bundle is not at fault."
        advice += f" To use another image, set the argument {flag} of catalog-operator."
    then = _RETRY if has_failed else "The pod keeps trying until the Job's deadline."
    return UnpackCause(explanation, f"{advice} {then}", problem.evidence, problem.commands)


def _of_failed_container(pod: Pod, status: ContainerStatus) -> UnpackCause:
    said = masked_text(status.exit_message).strip()
    evidence = lines(
        f"Container {status.name} of pod {pod.name} ended as {status.exit_reason} with exit code {status.exit_code}.",
        said and f"Its termination message is{because(said)}",
    )
    known = {"namespace": pod.namespace, "pod": pod.name, "container": status.name}
    # The container "pull" has the bundle image, but runs a program that was copied from OLM's.
    known["image"] = status.image if status.name in _OLM_IMAGE_FLAGS else next(iter(pod.init_images), "")
    reading = read_log("OOMKilled" if status.exit_reason == "OOMKilled" else said, Origin.UNPACK, **known)
    if reading and reading.conclusive:
        return _of_reading(reading)._replace(evidence=evidence)
    logs = (kubectl("logs", "-n", pod.namespace, pod.name, "-c", status.name),)
    if status.init:
        advice = f"Read the container's log, and fix the error that it names. {_RETRY}"
        return UnpackCause(
            f"The container {status.name} of the unpack pod failed{because(said)}", advice, evidence, logs
        )
    advice = (
        "Read the container's log. If the bundle is invalid or does not fit in a ConfigMap's 1 MiB, only another "
        "version of the operator helps, and a retry fails the same way. If the container cannot reach the API server, "
        "fix that and delete the Job and its ConfigMap."
    )
    explanation = f"The image was pulled, and then the container {status.name} failed{because(said)}"
    return UnpackCause(explanation, advice, evidence, logs, retry_helps=False)
