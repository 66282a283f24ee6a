from collections.abc import Iterator

from console.analysis.reach import PROJECTION, Reach, describe, namespace_key, reaches
from console.analysis.timeouts import RACE
from console.checks.check import Symptom, check
from console.model import kinds
from console.model.workloads import Container, Deployment
from console.reconcile.condition_name import right_name
from console.reconcile.targets import ALL, selects
from console.state.view import View


@check(
    "target-not-watched",
    title="The operator watches fewer namespaces than its group targets",
    meaning="An operator learns its targets from the pod template's olm.targetNamespaces, usually by way of "
    "WATCH_NAMESPACE. If the annotation is out of date, or the variable is pinned, custom resources in the "
    "other targets are ignored without a word.",
    not_when="WATCH_NAMESPACE comes from that annotation, and the annotation matches the group's targets.",
    cure="Set WATCH_NAMESPACE from the annotation in the Subscription's spec.config (unpin-watch-namespace), if the "
    "operator supports more than one namespace. An out-of-date annotation means that olm-operator is not syncing.",
    needs=(kinds.DEPLOYMENT, kinds.OPERATOR_GROUP),
)
def target_not_watched(view: View) -> Iterator[Symptom]:
    for reach in reaches(view):
        # A CSV on its way out leaves its Deployment as it is.
        if reach.csv.phase == "Replacing" or not reach.targets:
            continue
        for deployment in view.owned_by(Deployment, reach.csv.key):
            if right_name(deployment) == reach.csv.name and not deployment.deleting:
                yield from _pinned(view, reach, deployment)
                yield from _outdated(view, reach, deployment)


def _outdated(view: View, reach: Reach, deployment: Deployment) -> Iterator[Symptom]:
    if deployment.targets is None or not (differing := set(deployment.targets) ^ set(reach.targets)):
        return
    relabelled = map(namespace_key, differing) if reach.group and selects(reach.group) else ()
    yield Symptom(
        deployment.ref,
        f"{deployment.name} was told to watch {describe(deployment.targets)}, but its group targets "
        f"{describe(reach.targets)}.",
        evidence=(
            reach.evidence,
            f'The pod template has olm.targetNamespaces: "{",".join(deployment.targets)}".',
        ),
        related=(reach.csv.ref,),
        advice="olm-operator keeps this annotation in step with the OperatorGroup. Read its log, and restart it if it "
        "is not syncing. Do not edit the Deployment: OLM would change it back.",
        since=reach.since(view, *relabelled),
        grace=PROJECTION,
    )


def _pinned(view: View, reach: Reach, deployment: Deployment) -> Iterator[Symptom]:
    watching = {each.name: _watched(each, deployment) for each in deployment.containers if each.watch_namespace}
    # One container that follows the targets is the operator; the others are its sidecars.
    if not watching or any(each == ALL or set(reach.targets) <= set(each) for each in watching.values()):
        return
    pinned = next(iter(watching.values()))
    yield Symptom(
        deployment.ref,
        f"WATCH_NAMESPACE pins {deployment.name} to {describe(pinned)}, but its group targets "
        f"{describe(reach.targets)}.",
        evidence=(
            reach.evidence,
            *(f"Container {name} watches {describe(each)}." for name, each in watching.items()),
        ),
        related=(reach.csv.ref,),
        remedies=("unpin-watch-namespace",),
        advice="If the operator should serve one namespace only, narrow the OperatorGroup or silence this finding.",
        since=reach.since(view, deployment.key),
        grace=RACE,
    )


def _watched(container: Container, deployment: Deployment) -> tuple[str, ...]:
    """What the variable pins it to. ALL where it pins nothing, or its value cannot be seen from here."""
    variable = container.watch_namespace
    if variable and variable.field_path == "metadata.namespace":
        return (deployment.namespace,) if deployment.namespace else ALL
    if variable is None or variable.indirect or "$(" in variable.value:
        return ALL
    return tuple(name.strip() for name in variable.value.split(","))
