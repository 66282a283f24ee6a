from collections.abc import Iterator

from console.analysis.groups import describe_targets, groups_in, multiple_groups_report
from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import lines, place, remove_at_source
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import format_time, latest
from console.model.facts import Facts
from console.model.managers import describe_managers, without_olm
from console.model.operators import OperatorGroup
from console.model.record import Selector
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.view import View


@check(
    codes.OPERATORGROUP_MULTIPLE,
    title="A namespace has more than one OperatorGroup",
    meaning="OLM cannot tell which OperatorGroup applies. It fails every CSV in the namespace, and a new "
    "Subscription gets no InstallPlan and often no error message. The second OperatorGroup usually comes from "
    "manifests that were applied to a namespace that already had one.",
    not_when="The OperatorGroups are in different namespaces, or the second is being deleted.",
    fix="Delete the OperatorGroup that you do not need (delete-operatorgroup). The CSVs then recover by themselves. "
    "If GitOps or an operator manages that OperatorGroup, remove it there, or it will be created again.",
    needs=(kinds.OPERATOR_GROUP,),
    scope=NAMESPACES,
)
def operatorgroup_multiple(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    name, groups = namespace.name, groups_in(view, namespace.name)
    reported = multiple_groups_report(namespace)
    flagged = any(group.raised("MultipleOperatorGroup") for group in groups)
    unread = not view.is_complete(kinds.OPERATOR_GROUP, name)
    if len(groups) < 2 and not (unread and (reported or flagged)):
        return
    # Each group overwrites a CSV's olm.operatorGroup, but a failed CSV leaves its Deployment as it ran.
    ran_under = {deployment.group for deployment in view.all(Deployment, name)}
    used = [group for group in groups if group.name in ran_under]
    groups.sort(key=lambda group: (group in used, -(group.meta.created or 0), bool(group.provided_apis)))
    in_use = used[0] if len(used) == 1 and len(groups) > 1 else None
    keeper = _keeper(groups, in_use)
    groups.sort(key=lambda group: group is keeper)
    removal = remove_at_source(*groups[:-1])
    subject, *others = [group.ref for group in groups] + ([reported.object] if reported else [])
    which = f"{len(groups)} OperatorGroups, {listing(group.name for group in groups)}"
    yield Symptom(
        subject,
        f"OLM cannot manage any operator in {place(name)}, because it has "
        f"{which if len(groups) > 1 else 'more than one OperatorGroup'}.",
        evidence=lines(
            *map(_described, groups),
            in_use and f"The operators' Deployments were created for OperatorGroup {in_use.name}.",
            reported and f"{reported.object.key} says: {reported.words}",
            len(groups) < 2 and "Not all of the namespace's OperatorGroups were read.",
        ),
        related=tuple(dict.fromkeys(ref for ref in (*others, *namespace.members) if ref != subject)),
        facts=Facts(group=in_use.key if in_use and in_use is keeper else None),
        remedies=() if removal else ("delete-operatorgroup",),
        advice=_advice(groups, keeper, removal),
        original=reported.words if reported else "",
        badge="several groups",
        since=reported.since if reported else latest(*(group.meta.created for group in groups)),
    )


def _keeper(groups: list[OperatorGroup], in_use: OperatorGroup | None) -> OperatorGroup | None:
    """Returns the one that would be created again, unless that would change what the operators watch."""
    managed = [group for group in groups if without_olm(group.meta.managers)]
    if len(groups) > 1 and len(managed) == 1 and (in_use is None or _targets(in_use) == _targets(managed[0])):
        return managed[0]
    return in_use


def _targets(group: OperatorGroup) -> tuple[set[str], Selector]:
    return set(group.target_namespaces), group.selector


def _advice(groups: list[OperatorGroup], keeper: OperatorGroup | None, removal: str) -> str:
    if removal:
        return f"Keep {keeper.name if keeper else 'only one of them'}. {removal}"
    if keeper is None:
        return ""
    advice = f"Keep {keeper.name}, and delete {listing(group.name for group in groups[:-1])}."
    if managers := describe_managers(without_olm(keeper.meta.managers)):
        return f"{advice} If you deleted {keeper.name}, {managers} would create it again."
    return advice


def _described(group: OperatorGroup) -> str:
    created = f" was created at {format_time(group.meta.created)}, and" if group.meta.created else ""
    return f"OperatorGroup {group.name}{created} targets {describe_targets(group)}."
