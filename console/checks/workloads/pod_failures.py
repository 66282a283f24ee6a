"""What keeps a Deployment's pods from becoming ready. It is the same for OLM v0 and OLM v1."""

from typing import NamedTuple

from console.analysis.pods import PodProblem
from console.analysis.rollouts import Rollouts, is_serving
from console.analysis.wording import because, describe_condition, excerpt
from console.model.commands import Command, kubectl
from console.model.record import Condition
from console.model.workloads import Deployment
from console.olm.messages import Origin, read_message

_ABOUT_RESOURCES = ("quota-exceeded", "quota-needs-limits", "limit-range", "request-above-limit")


class PodFailure(NamedTuple):
    why: str  # Follows "is not ready: ", and ends with a full stop.
    advice: str
    evidence: tuple[str, ...] = ()
    commands: tuple[Command, ...] = ()
    error: str = ""  # The id of the entry in the table of known errors.
    needs_pod_change: bool = False  # The fix may be to change the pod's resources or scheduling.


def of_problem(problem: PodProblem) -> PodFailure:
    return PodFailure(
        why=f"its pod {problem.what}. {problem.cause}".strip(),
        advice=problem.advice,
        evidence=problem.evidence,
        commands=problem.commands,
        error=problem.reading.id if problem.reading else "",
        needs_pod_change=problem.kind in ("memory", "schedule", "probe"),
    )


def of_refusal(deployment: Deployment, refusal: Condition) -> PodFailure:
    why, evidence = "the API server refuses to create its pods", (describe_condition(refusal),)
    reading = read_message(refusal.message, Origin.POD, namespace=deployment.namespace)
    if reading is None:
        return PodFailure(why + because(refusal.message), "Correct the problem that the API server reports.", evidence)
    return PodFailure(
        why=f"its pods cannot be created. {reading.explanation}",
        advice=reading.next_step,
        evidence=evidence,
        commands=reading.commands,
        error=reading.id,
        needs_pod_change=reading.id in _ABOUT_RESOURCES,
    )


def of_events(rollouts: Rollouts, deployment: Deployment) -> PodFailure:
    """For pods whose status shows no error."""
    why = "its new pods do not become ready" if is_serving(deployment) else "too few of its pods are ready"
    logs = (
        (kubectl("logs", "-n", deployment.namespace, f"deployment/{deployment.name}"),) if deployment.replicas else ()
    )
    if (warning := rollouts.warning(deployment)) is None:
        advice = "No error was found in the pods' status or Events. Read their logs to see what they wait for."
        if not rollouts.pods(deployment):
            advice = "No pod of this Deployment was seen. Look at its ReplicaSets, its pods and their Events."
        return PodFailure(f"{why}.", advice, commands=logs)
    event, reading = warning
    evidence = (f"Pod {event.about.name} has the Event {event.reason}{because(event.message)}",)
    if reading is None:
        why = f"its pod reports {event.reason}: {excerpt(event.message)}."
        return PodFailure(why, "Correct the problem that the Event reports.", evidence, logs)
    commands = reading.commands if reading.conclusive else logs
    return PodFailure(f"{why}. {reading.explanation}", reading.next_step, evidence, commands, reading.id)
