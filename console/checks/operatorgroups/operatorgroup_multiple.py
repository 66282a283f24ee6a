from collections.abc import Iterator

from console.analysis.groups import groups_in, reach, says_several
from console.analysis.namespaces import OperatorNamespace, operator_namespaces
from console.analysis.wording import lines, place
from console.checks.check import Symptom, check
from console.model import kinds
from console.model.clock import format_time, latest
from console.model.operators import OperatorGroup
from console.model.text import listing
from console.state.view import View


@check(
    "operatorgroup-multiple",
    title="A namespace has more than one OperatorGroup",
    meaning="OLM cannot tell which group's targets apply. It fails every CSV in the namespace, and a new "
    "Subscription gets no plan and often no message. The second group usually comes from a manifest applied to "
    "a namespace that already had one.",
    not_when="The groups are in different namespaces, or the second is being deleted.",
    cure="Delete the group that you do not want (delete-operatorgroup). The CSVs then recover by themselves.",
    needs=(kinds.OPERATOR_GROUP,),
)
def operatorgroup_multiple(view: View) -> Iterator[Symptom]:
    inhabited = {home.namespace: home for home in operator_namespaces(view)}
    for namespace in sorted({*inhabited, *(group.namespace for group in view.all(OperatorGroup))}):
        home, groups = inhabited.get(namespace) or OperatorNamespace(view, namespace), groups_in(view, namespace)
        testimony = says_several(home)
        flagged = any(group.raised("MultipleOperatorGroup") for group in groups)
        unread = not view.whole(kinds.OPERATOR_GROUP, namespace)
        if len(groups) < 2 and not (unread and (testimony or flagged)):
            continue
        # The newest is taken for the spare. A CSV's olm.operatorGroup is no guide: each group overwrites it.
        groups.sort(key=lambda group: (-(group.meta.created or 0), bool(group.provided_apis)))
        subject, *others = [each.ref for each in groups] + ([testimony.witness] if testimony else [])
        which = f"{len(groups)} OperatorGroups, {listing(each.name for each in groups)}"
        yield Symptom(
            subject,
            f"OLM can manage no operator in {place(namespace)}, because it has "
            f"{which if len(groups) > 1 else 'more than one OperatorGroup'}.",
            evidence=lines(
                *map(_described, groups),
                testimony and f"{testimony.witness.key} says: {testimony.words}",
                len(groups) < 2 and "Not all of the namespace's OperatorGroups were read.",
            ),
            related=tuple(dict.fromkeys(ref for ref in (*others, *home.members) if ref != subject)),
            remedies=("delete-operatorgroup",),
            original=testimony.words if testimony else "",
            badge="several groups",
            since=testimony.since if testimony else latest(*(group.meta.created for group in groups)),
        )


def _described(group: OperatorGroup) -> str:
    created = f" was created at {format_time(group.meta.created)}, and" if group.meta.created else ""
    return f"{group.name}{created} targets {reach(group)}."
