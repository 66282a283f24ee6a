from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.operators import subscription_of
from console.analysis.packages import package_of
from console.analysis.wording import place
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.facts import Facts
from console.model.findings import Severity
from console.state.view import View


@check(
    codes.CSV_WITHOUT_SUBSCRIPTION,
    severity=Severity.INFO,
    title="No Subscription will ever upgrade this operator",
    meaning="The CSV came from a catalog, and its Subscription was deleted. The operator runs on and gets no fixes.",
    not_when="It is packageserver or was applied by hand, or Subscriptions were not read.",
    fix="Create a Subscription to its package, and link it to the CSV when csv-unreferenced appears. If the operator "
    "was meant to be uninstalled, delete the CSV.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
)
def csv_without_subscription(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        if (
            csv.name in namespace.claims
            or csv.phase != "Succeeded"
            or csv.name in (names.PACKAGE_SERVER, *namespace.successors)
        ):
            continue
        package = package_of(csv)
        if package and view.whole(kinds.SUBSCRIPTION, namespace.name) and not subscription_of(namespace, csv):
            yield Symptom(
                csv.ref,
                f"{csv.name} has no Subscription, so it will never be upgraded.",
                evidence=(f"No Subscription in {place(namespace.name)} is to package {package}.",),
                facts=Facts(csv=csv.key),
                advice=f"To get upgrades, subscribe to {package} again. To finish an uninstall, delete the CSV, "
                "which also deletes any volume claim or custom resource that it or its Deployments own.",
                badge="unsubscribed",
                grace=timeouts.when_watching(view, timeouts.START),
                unless=(Cause(csv.key, (codes.CSV_UNREFERENCED,), related=True),),
            )
