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
    meaning="catalog-operator stops processing a namespace, without writing a condition, in two cases: the "
    "annotation olm.generated-by on a Subscription names an InstallPlan that no longer exists (for example after a "
    "restore), or an unpack setting on the OperatorGroup is not a valid duration. Nothing in the namespace is "
    "installed or upgraded, and a relink alone does not change that.",
    not_when="The InstallPlan exists, or the Subscription's status refers to any InstallPlan.",
    fix="Remove the annotation (clear-annotation), or give the duration a unit, such as 30m.",
    needs=(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.OPERATOR_GROUP),
    scope=NAMESPACES,
    stops_operator=True,
)
def namespace_frozen(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for record, annotation, value in freezes(view, namespace):
        dangling = annotation == names.GENERATED_BY
        flaw = (
            f"names InstallPlan {value}, which no longer exists"
            if dangling
            else f'is "{excerpt(value, 40)}", which is not a valid duration'
        )
        resource = KINDS[record.key.kind].resource
        yield Symptom(
            record.ref,
            f"OLM installs and upgrades nothing in {place(namespace.name)}: the annotation {annotation} on "
            f"{record.key.kind} {record.name} {flaw}.",
            evidence=(
                "catalog-operator stops at this error, and reports it only in its log.",
                f"This blocks Subscription {listing(namespace.subscriptions)}.",
            ),
            related=tuple(ref for ref in namespace.members if ref != record.ref),
            facts=Facts(subscription=record.key if dangling else None),
            remedies=("clear-annotation",),
            advice="Remove the annotation."
            if dangling
            else "Give the value a unit, such as 30m, or remove the annotation.",
            commands=(kubectl("annotate", resource, record.name, "-n", record.namespace, f"{annotation}-"),),
            badge="frozen",
            since=view.last_change(record.key),
            undated=True,
            grace=timeouts.when_watching(view, timeouts.REACTION),
        )
