from collections.abc import Iterator

from console.analysis.groups import describe_targets, groups_in, says_several
from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import lines, place
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import format_time, latest
from console.model.facts import Facts
from console.model.operators import OperatorGroup
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.view import View


@check(
    codes.OPERATORGROUP_MULTIPLE,
    title="A namespace has more than one OperatorGroup",
    meaning="OLM cannot tell which group's targets apply. It fails every CSV in the namespace, and a new "
    "Subscription gets no plan and often no message. The second group usually comes from a manifest applied to "
    "a namespace that already had one.",
    not_when="The groups are in different namespaces, or the second is being deleted.",
    fix="Delete the group that you do not want (delete-operatorgroup). The CSVs then recover by themselves.",
    needs=(kinds.OPERATOR_GROUP,),
    scope=NAMESPACES,
)
def operatorgroup_multiple(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    name, groups = namespace.name, groups_in(view, namespace.name)
    reported = says_several(namespace)
    flagged = any(group.raised("MultipleOperatorGroup") for group in groups)
    unread = not view.whole(kinds.OPERATOR_GROUP, name)
    if len(groups) < 2 and not (unread and (reported or flagged)):
        return
    # Each group overwrites a CSV's olm.operatorGroup, but a failed CSV leaves its Deployment as it ran.
    ran_under = {deployment.group for deployment in view.all(Deployment, name)}
    used = [group for group in groups if group.name in ran_under]
    groups.sort(key=lambda group: (group in used, -(group.meta.created or 0), bool(group.provided_apis)))
    keeper = used[0] if len(used) == 1 and len(groups) > 1 else None
    subject, *others = [group.ref for group in groups] + ([reported.object] if reported else [])
    which = f"{len(groups)} OperatorGroups, {listing(group.name for group in groups)}"
    yield Symptom(
        subject,
        f"OLM can manage no operator in {place(name)}, because it has "
        f"{which if len(groups) > 1 else 'more than one OperatorGroup'}.",
        evidence=lines(
            *map(_described, groups),
            keeper and f"The operators' Deployments ran under {keeper.name}.",
            reported and f"{reported.object.key} says: {reported.words}",
            len(groups) < 2 and "Not all of the namespace's OperatorGroups were read.",
        ),
        related=tuple(dict.fromkeys(ref for ref in (*others, *namespace.members) if ref != subject)),
        facts=Facts(group=keeper.key if keeper else None),
        remedies=("delete-operatorgroup",),
        advice=f"Keep {keeper.name}, and delete {listing(group.name for group in groups[:-1])}." if keeper else "",
        original=reported.words if reported else "",
        badge="several groups",
        since=reported.since if reported else latest(*(group.meta.created for group in groups)),
    )


def _described(group: OperatorGroup) -> str:
    created = f" was created at {format_time(group.meta.created)}, and" if group.meta.created else ""
    return f"{group.name}{created} targets {describe_targets(group)}."
