"""A row for every operator: a Subscription, a CSV without one, or a ClusterExtension."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.analysis.catalogs import manifest_of
from console.analysis.installed import extensions_in, unsubscribed_csvs
from console.analysis.namespaces import operator_namespaces
from console.analysis.openshift import Minor, cluster_version, next_minor
from console.analysis.packages import package_of
from console.analysis.plans import CurrentPlan, current_plans
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import count
from console.state.view import View
from console.upgrades import columns
from console.upgrades.columns import NONE, NOT_APPLICABLE, Cell
from console.upgrades.facts import OperatorFacts, csv_facts, extension_facts, subscription_facts
from console.upgrades.status import UpgradeStatus


class InventoryRow(NamedTuple):
    key: Key
    package: str
    installed: Cell
    channel: Cell
    available: Cell
    approval: Cell
    pending: Cell
    deprecation: Cell
    cluster_upgrade: Cell
    facts: OperatorFacts

    @property
    def status(self) -> Cell:
        return columns.status(self.facts)

    @property
    def waiting(self) -> Cell:
        return columns.waiting(self.facts)


class Inventory(NamedTuple):
    cluster_version: str  # Empty if it is not OpenShift, or was not read.
    next_version: str
    operators: tuple[InventoryRow, ...]
    complete: bool  # Whether an operator that is not listed is not installed.

    @property
    def summary(self) -> str:
        """Count the operators by status, as in "9 operators: 8 up to date, 1 blocked"."""
        totals = Counter(row.facts.status for row in self.operators)
        by_status = ", ".join(f"{totals[status]} {status.words}" for status in UpgradeStatus if totals[status])
        return f"{count(len(self.operators), 'operator')}: {by_status}" if totals else "No operator was found"


def inventory(view: View, namespace: str | None = None, findings: Sequence[Finding] = ()) -> Inventory:
    """List the operators. `findings` supply the reason why an operator is not upgrading."""
    version = cluster_version(view)
    target = next_minor(version)
    rows = sorted(_rows(view, namespace, target, findings), key=lambda row: (row.key.namespace, row.key.name))
    complete = view.is_complete(Subscription.KIND, namespace) and view.is_complete(Csv.KIND, namespace)
    return Inventory(version, str(target or ""), tuple(rows), complete)


def _rows(
    view: View, namespace: str | None, target: Minor | None, findings: Sequence[Finding]
) -> Iterator[InventoryRow]:
    for found in (found for found in operator_namespaces(view) if namespace in (None, found.name)):
        for current in current_plans(view, found):
            for subscription in current.subscriptions:
                yield _subscribed(view, subscription, current, target, findings)
        yield from (_unsubscribed(view, csv, target, findings) for csv in unsubscribed_csvs(found))
    yield from (_extension(view, extension, findings) for extension in extensions_in(view, namespace))


def _subscribed(
    view: View, subscription: Subscription, current: CurrentPlan, target: Minor | None, findings: Sequence[Finding]
) -> InventoryRow:
    csv = current.namespace.csvs.get(subscription.installed_csv)
    manifest = manifest_of(view, subscription)
    facts = subscription_facts(view, subscription, current, findings)
    return InventoryRow(
        subscription.key,
        subscription.package or subscription.name,
        columns.installed(view, subscription, csv),
        columns.channel(subscription, manifest),
        columns.available(subscription, manifest, facts),
        columns.approval(view, current.namespace, subscription),
        columns.pending(view, subscription, current),
        columns.deprecation(subscription),
        columns.cluster_upgrade(view, csv, target) if subscription.installed_csv else NOT_APPLICABLE,
        facts,
    )


def _unsubscribed(view: View, csv: Csv, target: Minor | None, findings: Sequence[Finding]) -> InventoryRow:
    if view.is_complete(Subscription.KIND, csv.namespace):
        channel, rest = Cell("no Subscription", detail="OLM does not upgrade it from a catalog."), NOT_APPLICABLE
    else:
        channel = rest = columns.not_read("Its Subscription, if it has one,")
    return InventoryRow(
        csv.key,
        package_of(csv) or csv.name,
        installed=columns.installed_csv(csv),
        channel=channel,
        available=rest,
        approval=rest,
        pending=rest,
        deprecation=rest,
        cluster_upgrade=columns.cluster_upgrade(view, csv, target),
        facts=csv_facts(view, csv, findings),
    )


def _extension(view: View, extension: ClusterExtension, findings: Sequence[Finding]) -> InventoryRow:
    failing, pinned, facts = extension.error, extension.version_range, extension_facts(view, extension, findings)
    return InventoryRow(
        extension.key,
        extension.package or extension.name,
        installed=Cell(extension.installed_version or "none"),
        channel=Cell(", ".join(extension.channels) or "(any)"),
        available=columns.latest_on_route(facts) or columns.not_read("The content of its ClusterCatalogs"),
        approval=Cell(
            f"within {pinned}" if pinned else "Automatic",
            detail="OLM v1 upgrades it automatically within its version range.",
        ),
        pending=Cell(failing.reason.lower(), "blocking", failing.message) if failing else NONE,
        deprecation=columns.deprecation(extension),
        cluster_upgrade=columns.not_read("Its bundle's olm.maxOpenShiftVersion"),
        facts=facts,
    )
