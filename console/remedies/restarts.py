"""Finds OLM's own Deployments, and the pod problems that a restart may not fix."""

from collections.abc import Iterable

from console.analysis.olm import USUAL_NAMESPACES, component_of
from console.analysis.pods import pod_problem
from console.engine.steps import Restart
from console.model.workloads import Deployment, Pod
from console.remedies.remedy import Case
from console.session.fresh import FreshView


def olm_deployment(case: Case, component: str) -> Deployment | None:
    """Found by the `app` label, on the Deployment or on its pods, in whichever namespace."""
    view = case.view.as_collected
    found = view.all_if_readable(Deployment, app=component)
    if not found:
        namespaces = sorted({pod.namespace for pod in view.all_if_readable(Pod, app=component) or ()})
        scopes: Iterable[str | None] = namespaces if view.live else [None]
        nearby = (deployment for scope in scopes for deployment in view.all(Deployment, scope))
        found = [near for near in nearby if component in (component_of(near), near.pod_labels.get("app"))]
    # A management cluster also runs the OLM of each control plane that it hosts, and those are not ours.
    found = [deployment for deployment in found if deployment.namespace in USUAL_NAMESPACES] or found
    if len(found) < 2:
        return next(iter(found), None)
    by_namespace = {deployment.namespace: deployment for deployment in found}
    options = {namespace: str(candidate.key) for namespace, candidate in by_namespace.items()}
    return by_namespace[case.choose(f"Which {component} serves this cluster?", options)]


def pods_of(view: FreshView, step: Restart) -> list[Pod]:
    labels = dict(term.partition("=")[::2] for term in step.selector.split(","))
    return [pod for pod in view.as_collected.all(Pod, step.owner.key.namespace, **labels) if not pod.deleting]


def pod_warnings(view: FreshView, steps: Iterable[Restart]) -> tuple[str, ...]:
    """What is wrong with the pods now, which a new pod may well inherit."""
    problems = {problem.what: problem for step in steps for pod in pods_of(view, step) if (problem := pod_problem(pod))}
    return tuple(
        f"Pod {problem.pod.name} {what}, and a new pod may have the same problem. {problem.advice}".strip()
        for what, problem in problems.items()
    )
