"""Restarting an operator's pods, or OLM's own."""

from collections.abc import Iterable

from console.analysis.olm import component_of
from console.analysis.pods import pod_problem
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Ref
from console.model.workloads import Deployment, Pod
from console.remedies.reads import Reads
from console.remedies.remedy import Case
from console.remedies.steps import Restart

_USUAL_HOMES = ("olm", "openshift-operator-lifecycle-manager")


def restart_operator(read: Reads, csv: Csv, why: str) -> list[Restart]:
    """One step for each of its Deployments. A must-gather seldom has them, so there the CSV tells."""
    steps = []
    for declared in csv.deployments:
        key = Key(kinds.DEPLOYMENT, csv.namespace, declared.name)
        if deployment := read.get(Deployment, key):
            steps.append(Restart.of(deployment, why))
        elif not read.live:
            selector = ",".join(f"{label}={value}" for label, value in declared.selector.labels.items())
            steps.append(Restart(Ref(key), selector, why=why))
    # An empty selector would match every pod in the namespace.
    return [step for step in steps if step.selector]


def olm_deployment(case: Case, component: str) -> Deployment | None:
    """Found by the `app` label, on the Deployment or on its pods, in whichever namespace."""
    read = case.read
    found = read.all_if_readable(Deployment, app=component)
    if not found:
        homes = sorted({pod.namespace for pod in read.all_if_readable(Pod, app=component) or ()})
        nearby = [each for home in homes for each in read.all(Deployment, home)] if read.live else read.all(Deployment)
        found = [each for each in nearby if component in (component_of(each), each.pod_labels.get("app"))]
    # A management cluster also runs the OLM of each control plane that it hosts, and those are not ours.
    found = [each for each in found if each.namespace in _USUAL_HOMES] or found
    if len(found) < 2:
        return next(iter(found), None)
    by_home = {each.namespace: each for each in found}
    options = {home: str(each.key) for home, each in by_home.items()}
    return by_home[case.choose(f"Which {component} serves this cluster?", options)]


def pods_of(read: Reads, step: Restart) -> list[Pod]:
    labels = dict(term.partition("=")[::2] for term in step.selector.split(","))
    return [pod for pod in read.all(Pod, step.owner.key.namespace, **labels) if not pod.deleting]


def trouble_warnings(read: Reads, steps: Iterable[Restart]) -> tuple[str, ...]:
    """What is wrong with the pods now, which a new pod may well inherit."""
    troubles = {trouble.what: trouble for step in steps for pod in pods_of(read, step) if (trouble := pod_problem(pod))}
    return tuple(
        f"Pod {trouble.pod.name} {what}, and a new pod may do the same. {trouble.advice}".strip()
        for what, trouble in troubles.items()
    )
