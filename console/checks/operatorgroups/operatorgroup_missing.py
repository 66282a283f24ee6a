from collections.abc import Iterator

from console.analysis.groups import fitting_targets, groups_in, says_none
from console.analysis.namespaces import operator_namespaces
from console.analysis.wording import lines, place
from console.checks.check import Symptom, check
from console.model import kinds
from console.model.text import listing
from console.state.view import View


@check(
    "operatorgroup-missing",
    title="A namespace has an operator and no OperatorGroup",
    meaning="OLM installs nothing in a namespace until an OperatorGroup there says which namespaces the operators "
    "watch. A new Subscription often just sits, with no plan and no message.",
    not_when="The namespace holds only copies of CSVs, it is being deleted, or OperatorGroups were not read.",
    cure="Create one group whose targets fit the operators' install modes (create-operatorgroup).",
    needs=(kinds.OPERATOR_GROUP,),
)
def operatorgroup_missing(view: View) -> Iterator[Symptom]:
    for home in operator_namespaces(view):
        if groups_in(view, home.namespace):
            continue
        testimony, residents = says_none(home), home.members
        # An object pasted with no namespace cannot be matched with its group.
        proven = bool(home.namespace) and view.whole(kinds.OPERATOR_GROUP, home.namespace)
        if not proven and not testimony:
            continue
        names = listing(home.subscriptions or home.csvs)
        yield Symptom(
            residents[0],
            f"OLM cannot install or manage {names}, because {place(home.namespace)} has no OperatorGroup.",
            evidence=lines(
                proven and "The namespace's OperatorGroups were read, and there is none.",
                testimony and f"{testimony.witness.key} says: {testimony.words}",
                *(
                    f"{csv.name} can target {fitting_targets(csv.install_modes)}."
                    for csv in home.csvs.values()
                    if csv.install_modes
                ),
            ),
            related=residents[1:],
            remedies=("create-operatorgroup",),
            original=testimony.words if testimony else "",
            badge="no group",
            since=testimony.since if testimony else view.last_change(residents[0].key),
        )
