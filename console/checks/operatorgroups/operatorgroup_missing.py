from collections.abc import Iterator

from console.analysis.groups import fitting_targets, groups_in, missing_group_report
from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import lines, place
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.text import listing
from console.state.view import View


@check(
    codes.OPERATORGROUP_MISSING,
    title="A namespace has an operator but no OperatorGroup",
    meaning="OLM installs nothing in a namespace until an OperatorGroup there says which namespaces the operators "
    "watch. A new Subscription often gets no InstallPlan and no error message.",
    not_when="The namespace has only copies of CSVs or is being deleted, or OperatorGroups were not read.",
    fix="Create one OperatorGroup whose targets fit the operators' install modes (create-operatorgroup).",
    needs=(kinds.OPERATOR_GROUP,),
    scope=NAMESPACES,
    stops_operator=True,
)
def operatorgroup_missing(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    if groups_in(view, namespace.name) or not namespace.members:
        return
    reported, members = missing_group_report(namespace), namespace.members
    # An object pasted with no namespace cannot be matched with its group.
    proven = bool(namespace.name) and view.is_complete(kinds.OPERATOR_GROUP, namespace.name)
    if not proven and not reported:
        return
    names = listing(namespace.subscriptions or namespace.csvs)
    yield Symptom(
        members[0],
        f"OLM cannot install or manage {names}, because {place(namespace.name)} has no OperatorGroup.",
        evidence=lines(
            proven and "The namespace's OperatorGroups were read, and there is none.",
            reported and f"{reported.object.key} says: {reported.words}",
            *(
                f"{csv.name} can target {fitting_targets(csv.install_modes)}."
                for csv in namespace.csvs.values()
                if csv.install_modes
            ),
        ),
        related=members[1:],
        remedies=("create-operatorgroup",),
        original=reported.words if reported else "",
        badge="no group",
        since=reported.since if reported else view.last_change(members[0].key),
        undated=reported is None,
    )
