"""How many OperatorGroups a namespace has, and which kind an operator can live with."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import failed_for
from console.model import codes
from console.model.csv import Csv
from console.model.operators import OperatorGroup
from console.model.record import Ref
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.messages import read_message
from console.olm.v0.targets import ALL, is_global, selects, supports
from console.state.view import View

_MODES = {
    "OwnNamespace": "only its own namespace",
    "SingleNamespace": "one other namespace",
    "MultiNamespace": "several namespaces",
    "AllNamespaces": "all namespaces (an empty spec)",
}


class Evidence(NamedTuple):
    object: Ref
    words: str
    since: float | None


def groups_in(view: View, namespace: str) -> list[OperatorGroup]:
    return [group for group in view.all(OperatorGroup, namespace) if not group.deleting]


def missing_group_report(namespace: OperatorNamespace) -> Evidence | None:
    return next(_evidence(namespace, "NoOperatorGroup", codes.OPERATORGROUP_MISSING), None)


def multiple_groups_report(namespace: OperatorNamespace) -> Evidence | None:
    return next(_evidence(namespace, "TooManyOperatorGroups", codes.OPERATORGROUP_MULTIPLE), None)


def _evidence(namespace: OperatorNamespace, reason: str, code: str) -> Iterator[Evidence]:
    for csv in namespace.csvs.values():
        if failed_for(csv, reason):
            yield Evidence(csv.ref, csv.message or reason, csv.phase_since)
    for subscription in namespace.subscriptions.values():
        plan = namespace.plan_of(subscription)
        of_plan = plan.conditions if plan and plan.phase != "Complete" else ()
        for condition in (*(condition for condition in subscription.conditions if condition.true), *of_plan):
            if condition.message and (reading := read_message(condition.message)) and reading.code == code:
                yield Evidence(subscription.ref, condition.message, condition.since)


def describe_targets(group: OperatorGroup) -> str:
    """What it targets, in words."""
    if is_global(group):
        return "all namespaces"
    if selects(group):
        return f"the namespaces that its selector matches ({listing(group.resolved) or 'none'})"
    return listing(group.target_namespaces)


def fitting_targets(modes: Collection[str]) -> str:
    """What a group may target for an operator that supports these modes."""
    fitting = [words for mode, words in _MODES.items() if mode in modes]
    return "any namespaces" if len(fitting) == len(_MODES) else ", or ".join(fitting)


def supported_targets(view: View, csv: Csv) -> dict[str, tuple[str, ...]]:
    """Of those that it last ran with, its own namespace and all, the targets that every CSV beside it supports."""
    before = next((deployment.targets for deployment in view.owned_by(Deployment, csv.key)), None)
    members = view.all(Csv, csv.namespace)
    return {
        name: targets
        for name, targets in {"before": before, "own": (csv.namespace,), "all": ALL}.items()
        if targets and all(supports(member.install_modes, csv.namespace, targets) for member in members)
    }
