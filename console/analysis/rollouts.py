"""A Deployment's pods, and whether it serves."""

from collections import defaultdict
from collections.abc import Iterable

from console.analysis import timeouts
from console.analysis.pods import PodProblem, events_of, first_problem, pod_problem
from console.model import kinds
from console.model.clock import format_time, latest
from console.model.platform import KubeEvent
from console.model.record import Condition
from console.model.text import count
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.olm.messages import Origin, Reading, read_message
from console.olm.v0.condition_name import right_name
from console.state.view import View

_REPEATED_WITHIN = 150.0  # The kubelet retries a failed mount about every two minutes.


class Rollouts:
    """Reads the pods of a namespace once, and only if a Deployment there is asked about."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._pods: dict[str, dict[str, list[Pod]]] = {}

    def pods(self, deployment: Deployment) -> list[Pod]:
        namespace, selector = deployment.namespace, deployment.selector
        if namespace not in self._pods:
            self._pods[namespace] = defaultdict(list)
            for pod in self._view.all(Pod, namespace):
                self._pods[namespace][self._deployment_of(pod)].append(pod)
        by_deployment = self._pods[namespace]
        # Operators in one namespace often share a selector, so it decides only for pods with no owner.
        ownerless = [] if selector.empty else by_deployment[""]
        return by_deployment[deployment.name] + [pod for pod in ownerless if selector.matches(pod.meta.labels)]

    def problem(self, deployment: Deployment) -> PodProblem | None:
        return first_problem(self.pods(deployment), self._view)

    def warning(self, deployment: Deployment) -> tuple[KubeEvent, Reading | None] | None:
        """Returns the Event that best explains a pod that is not ready, and what the table of errors says about it.

        Only Events report a failed mount, sandbox or readiness probe.
        """
        warnings = [
            (event, read_message(event.message, Origin.POD, namespace=pod.namespace, pod=pod.name))
            for pod in self.pods(deployment)
            if not pod.ready and not pod.deleting
            for event in events_of(self._view, pod)
            if event.warning
        ]
        # An old error may be over, as when a Secret was missing for the first seconds.
        newest = max((event.last_seen or 0 for event, _ in warnings), default=0)
        recent = [found for found in warnings if (found[0].last_seen or 0) >= newest - _REPEATED_WITHIN]
        return max(
            recent, key=lambda found: (bool(found[1] and found[1].conclusive), found[0].last_seen or 0), default=None
        )

    def restarted_since(self, deployment: Deployment, moment: float | None) -> float | None:
        """Returns when its pods were last started, if that was after `moment` and has had time to take effect."""
        pods = (pod for pod in self.pods(deployment) if not pod.deleting and pod.phase != "Failed")
        starts = [latest(pod.meta.created, *(status.started for status in pod.statuses)) or 0 for pod in pods]
        if moment is None or not starts or min(starts) <= moment + timeouts.STEP:
            return None
        return None if self._view.within(max(starts), timeouts.START) else max(starts)

    def refusal(self, deployment: Deployment) -> Condition | None:
        """Why its pods cannot be created at all, as under a quota or an admission policy."""
        wanted = (replica_set for replica_set in self._view.owned_by(ReplicaSet, deployment.key) if replica_set.desired)
        return next(filter(None, (record.raised("ReplicaFailure") for record in (deployment, *wanted))), None)

    def _deployment_of(self, pod: Pod) -> str:
        if not pod.meta.owners:
            return ""
        owner = pod.meta.owners[0].key
        if owner.kind != kinds.REPLICA_SET:
            return owner.name if owner.kind == kinds.DEPLOYMENT else str(owner)
        replica_set = self._view.get(ReplicaSet, owner)
        if replica_set and replica_set.meta.owners:
            return replica_set.meta.owners[0].key.name
        return owner.name.rpartition("-")[0]


def is_serving(deployment: Deployment) -> bool:
    """By its Available condition, which is what OLM goes by, or else by its counts."""
    # With maxUnavailable as large as its replicas, a Deployment is Available without a single pod.
    lacks_pods = deployment.unavailable or deployment.replicas or deployment.raised("ReplicaFailure")
    if deployment.desired and lacks_pods and not (deployment.available or deployment.ready):
        return False
    available = deployment.condition("Available")
    return available.true if available else max(deployment.available, deployment.ready) >= deployment.desired


def is_settled(deployment: Deployment) -> bool:
    """Whether it is available, and no old pod is still running in place of a new one."""
    return is_serving(deployment) and deployment.replicas <= deployment.desired


def unsettled_since(deployment: Deployment) -> float | None:
    available, progressing = deployment.condition("Available"), deployment.condition("Progressing")
    if available and available.false:
        return available.since
    return (progressing.updated or progressing.since) if progressing else None


def replicas(deployment: Deployment) -> str:
    old = deployment.replicas - deployment.updated if deployment.updated else 0
    outdated = count(old, "pod")
    return (
        f"Deployment {deployment.name} has {deployment.available} of {deployment.desired} pods available"
        f"{f', and still runs {outdated} of the previous revision' if old > 0 else ''}."
    )


def tried_restart(view: View, deployments: Iterable[Deployment | None], since: float | None) -> str:
    """Returns a sentence if the pods were restarted after a fault began, which shows that a restart does not help."""
    rollouts = Rollouts(view)
    restarts = [(found, rollouts.restarted_since(found, since)) for found in deployments if found]
    if not restarts or not all(time for _, time in restarts):
        return ""
    deployment, time = restarts[0]
    return (
        f"The pods of Deployment {deployment.name} were already restarted at {format_time(time or 0)}, "
        "which did not help."
    )


def crashes_with_right_name(view: View, deployment: Deployment) -> bool:
    """Return whether a pod crashes although it has the right OPERATOR_CONDITION_NAME, which then is not the cause."""
    right = right_name(deployment)
    pods = (pod for pod in Rollouts(view).pods(deployment) if {it.condition_value for it in pod.containers} == {right})
    return any(problem and problem.kind == "crash" for problem in map(pod_problem, pods))
