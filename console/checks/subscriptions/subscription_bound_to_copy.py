from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.wording import lines, remove_at_source
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Ref
from console.state.view import View


@check(
    codes.SUBSCRIPTION_BOUND_TO_COPY,
    title="A Subscription points to a copy of another namespace's CSV",
    meaning="The operator was already installed in another namespace and serves this one, so a copy of its CSV was "
    "here when the Subscription's InstallPlan ran. The Subscription looks healthy, but it runs nothing. Its channel "
    "and spec.config have no effect, and its next upgrade will conflict with the real install.",
    not_when="The copy is in the same namespace as a Subscription to a different operator.",
    fix="Delete this Subscription (delete-subscription). The operator keeps serving the namespace.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
)
def subscription_bound_to_copy(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for subscription in namespace.subscriptions.values():
        name = subscription.installed_csv
        copy = view.get(Csv, Key(kinds.CSV, namespace.name, name)) if name else None
        if copy is None or not copy.is_copy:
            continue
        original = view.get(Csv, copy.original_key) if copy.original_namespace else None
        removal = remove_at_source(subscription)
        yield Symptom(
            subscription.ref,
            f"Subscription {subscription.name} has installed nothing: its CSV {name} is only a copy of the one in "
            f"{copy.original_namespace or 'another namespace'}.",
            evidence=lines(f"Its status.installedCSV is {name}, and {copy.key} is a copy."),
            related=(
                copy.ref,
                *([original.ref if original else Ref(copy.original_key)] if copy.original_namespace else []),
            ),
            facts=Facts(subscription=subscription.key, csv=copy.original_key, copies=(copy.key,)),
            remedies=() if removal else ("delete-subscription",),
            advice=removal,
            badge="bound to a copy",
            since=subscription.updated,
        )
