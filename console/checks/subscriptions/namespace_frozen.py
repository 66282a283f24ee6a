from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.freezes import freezes
from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import excerpt, place
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.commands import kubectl
from console.model.facts import Facts
from console.model.kinds import KINDS
from console.model.text import listing
from console.state.view import View


@check(
    codes.NAMESPACE_FROZEN,
    title="An annotation makes OLM skip a whole namespace",
    meaning="catalog-operator abandons a namespace, and writes no condition, if a Subscription's olm.generated-by "
    "names a plan that is gone (as after a restore), or an unpack setting on the OperatorGroup is not a duration. "
    "Nothing there installs or upgrades, and a relink alone does not change that.",
    not_when="That plan exists, or the Subscription has a reference to any plan.",
    fix="Remove the annotation (clear-annotation), or give the duration a unit, as in 30m.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.OPERATOR_GROUP),
    scope=NAMESPACES,
    stops_operator=True,
)
def namespace_frozen(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for record, annotation, value in freezes(view, namespace):
        dangling = annotation == names.GENERATED_BY
        flaw = (
            f"names InstallPlan {value}, which is gone"
            if dangling
            else f'is "{excerpt(value, 40)}", which is no duration'
        )
        resource = KINDS[record.key.kind].resource
        yield Symptom(
            record.ref,
            f"OLM installs and upgrades nothing in {place(namespace.name)}: the annotation {annotation} on "
            f"{record.key.kind} {record.name} {flaw}.",
            evidence=(
                "catalog-operator gives up on the namespace at that point, and says so only in its log.",
                f"This holds up Subscription {listing(namespace.subscriptions)}.",
            ),
            related=tuple(ref for ref in namespace.members if ref != record.ref),
            facts=Facts(subscription=record.key if dangling else None),
            remedies=("clear-annotation",),
            advice="Remove the annotation." if dangling else "Give it a unit, as in 30m, or remove it.",
            commands=(kubectl("annotate", resource, record.name, "-n", record.namespace, f"{annotation}-"),),
            badge="frozen",
            since=view.last_change(record.key),
            grace=timeouts.when_watching(view, timeouts.REACTION),
        )
