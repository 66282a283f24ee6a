from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.dependents import requiring_csvs
from console.analysis.namespaces import OperatorNamespace
from console.analysis.operators import subscription_of
from console.analysis.packages import package_of
from console.analysis.wording import place
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds, names
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.text import listing
from console.state.view import View


@check(
    codes.CSV_WITHOUT_SUBSCRIPTION,
    severity=Severity.INFO,
    title="An operator has no Subscription, so it will never be upgraded",
    meaning="The CSV came from a catalog, and its Subscription was deleted. The operator keeps running, but gets no "
    "fixes.",
    not_when="The CSV is packageserver or was applied by hand, or Subscriptions were not read.",
    fix="Create a Subscription to the package. If csv-unreferenced then appears, relink it. If the operator was "
    "meant to be uninstalled and no other operator requires it, delete the CSV.",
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
        if package and view.is_complete(kinds.SUBSCRIPTION, namespace.name) and not subscription_of(namespace, csv):
            required_by = listing(other.name for other in requiring_csvs(view, csv))
            removal = (
                f"Do not delete the CSV, because {required_by} requires it."
                if required_by
                else "If you meant to uninstall the operator, delete the CSV. That also deletes any volume claim or "
                "custom resource that the CSV or its Deployments own."
            )
            yield Symptom(
                csv.ref,
                f"CSV {csv.name} has no Subscription, so it will never be upgraded.",
                evidence=(f"There is no Subscription to package {package} in {place(namespace.name)}.",),
                facts=Facts(csv=csv.key),
                advice=f"To get upgrades, create a Subscription to {package} again. {removal}",
                badge="unsubscribed",
                grace=timeouts.when_watching(view, timeouts.START),
                unless=(Cause(csv.key, (codes.CSV_UNREFERENCED,), related=True),),
            )
