"""Pods that were deleted but do not go away, so that nothing replaces them."""

from console.analysis import timeouts
from console.analysis.pods import PodProblem
from console.analysis.wording import describe_condition, lines
from console.model.clock import format_time
from console.model.text import listing
from console.model.workloads import Pod
from console.state.view import View


def stuck_terminating(view: View, pods: list[Pod]) -> PodProblem | None:
    """Return the problem of a workload that has only pods whose grace period has long ended."""
    # A pod's deletion timestamp is the end of its grace period.
    if not pods or any(not pod.deleting or view.within(pod.meta.deleted, timeouts.STEP) for pod in pods):
        return None
    pod = pods[0]
    disruption = pod.raised("DisruptionTarget")
    evidence = lines(
        pod.meta.deleted and f"Pod {pod.name} should have been gone at {format_time(pod.meta.deleted)}.",
        disruption and describe_condition(disruption),
    )
    if pod.meta.finalizers:
        advice = (
            f"Pod {pod.name} has the finalizer {listing(pod.meta.finalizers)}. Repair the controller that should "
            "remove it, or remove it yourself if that controller is gone."
        )
    else:
        advice = (
            f"The kubelet has not confirmed that the pod stopped, so {f'node {pod.node}' if pod.node else 'its node'} "
            "is most likely down. Bring the node back. Or make sure that it is off, and force the deletion of the pod "
            "so that a new one can start."
        )
    return PodProblem(pod, "terminating", "is stuck in Terminating, and has not been replaced", evidence, advice)
