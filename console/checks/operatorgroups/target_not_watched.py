from collections.abc import Iterator

from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import operator_namespace
from console.analysis.targets import COPY_DELAY, Targets, describe, namespace_key, served_targets
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.workloads import Container, Deployment
from console.olm.v0.condition_name import right_name
from console.olm.v0.targets import ALL
from console.state.view import View


@check(
    codes.TARGET_NOT_WATCHED,
    title="An operator watches fewer namespaces than its OperatorGroup targets",
    meaning="An operator gets its target namespaces from the annotation olm.targetNamespaces on its pod, usually "
    "through the variable WATCH_NAMESPACE. If the annotation is out of date or the variable has a fixed value, the "
    "operator silently ignores custom resources in the other namespaces. A fixed value that comes from the bundle is "
    "only a note.",
    not_when="WATCH_NAMESPACE comes from the annotation, and the annotation matches the OperatorGroup's targets.",
    fix="If the operator supports several namespaces, set WATCH_NAMESPACE from the annotation in the Subscription's "
    "spec.config (unpin-watch-namespace). If the annotation is out of date, check that olm-operator is working.",
    needs=(kinds.DEPLOYMENT, kinds.OPERATOR_GROUP),
    scope=each(Csv),
)
def target_not_watched(view: View, csv: Csv) -> Iterator[Symptom]:
    targets = served_targets(view, csv)
    # A CSV on its way out leaves its Deployment as it is.
    if targets is None or csv.phase == "Replacing" or not targets.namespaces:
        return
    for deployment in view.owned_by(Deployment, csv.key):
        if right_name(deployment) == csv.name and not deployment.deleting:
            yield from _pinned(view, targets, deployment)
            yield from _outdated(view, targets, deployment)


def _outdated(view: View, targets: Targets, deployment: Deployment) -> Iterator[Symptom]:
    if deployment.targets is None or not (differing := set(deployment.targets) ^ set(targets.namespaces)):
        return
    relabelled = map(namespace_key, differing) if targets.by_label else ()
    yield Symptom(
        deployment.ref,
        f"Deployment {deployment.name} watches {describe(deployment.targets)}, but its OperatorGroup targets "
        f"{describe(targets.namespaces)}.",
        evidence=(
            targets.evidence,
            f'The pod template has olm.targetNamespaces: "{",".join(deployment.targets)}".',
        ),
        related=(targets.csv.ref,),
        advice="olm-operator should update this annotation from the OperatorGroup. Read its log to see why it has not. "
        "Do not edit the Deployment, because OLM would overwrite the edit.",
        since=targets.since(view, *relabelled),
        undated=True,
        grace=allowing_for_backlog(view, COPY_DELAY),
    )


def _pinned(view: View, targets: Targets, deployment: Deployment) -> Iterator[Symptom]:
    watching = {
        container.name: _watched(container, deployment)
        for container in deployment.containers
        if container.watch_namespace
    }
    # One container that follows the targets is the operator; the others are its sidecars.
    if not watching or any(watched == ALL or set(targets.namespaces) <= set(watched) for watched in watching.values()):
        return
    pinned, shipped = next(iter(watching.values())), _is_shipped(targets.csv, deployment)
    yield Symptom(
        deployment.ref,
        f"{'The bundle' if shipped else 'WATCH_NAMESPACE'} limits Deployment {deployment.name} to {describe(pinned)}, "
        f"but its OperatorGroup targets {describe(targets.namespaces)}.",
        evidence=(
            targets.evidence,
            *(f"Container {name} watches {describe(watched)}." for name, watched in watching.items()),
        ),
        related=(targets.csv.ref,),
        facts=Facts(csv=targets.csv.key, deployment=deployment.key),
        remedies=("unpin-watch-namespace",) if _may_be_subscribed(view, targets.csv) else (),
        advice="This may be intended. Override WATCH_NAMESPACE only if the operator ignores custom resources "
        "that you need."
        if shipped
        else "If the operator should serve one namespace only, narrow the OperatorGroup or silence this finding.",
        severity=Severity.INFO if shipped else None,
        since=targets.since(view, deployment.key),
        undated=True,
    )


def _may_be_subscribed(view: View, csv: Csv) -> bool:
    unread = not view.is_complete(kinds.SUBSCRIPTION, csv.namespace)
    return unread or csv.name in operator_namespace(view, csv.namespace).claims


def _is_shipped(csv: Csv, deployment: Deployment) -> bool:
    declared = {
        variable for spec in csv.deployments if spec.name == deployment.name for variable in spec.watch_namespaces
    }
    return all(container.watch_namespace in (None, *declared) for container in deployment.containers)


def _watched(container: Container, deployment: Deployment) -> tuple[str, ...]:
    """What the variable pins it to. ALL where it pins nothing, or its value cannot be seen from here."""
    variable = container.watch_namespace
    if variable and variable.field_path == "metadata.namespace":
        return (deployment.namespace,) if deployment.namespace else ALL
    if variable is None or variable.indirect or "$(" in variable.value:
        return ALL
    return tuple(name.strip() for name in variable.value.split(","))
