"""`list --catalog`: each operator of the inventory against its catalog, in each format."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from console.analysis.openshift import cluster_version, next_minor
from console.graph.snapshot import Snapshot
from console.model.catalog_content import CatalogContent
from console.model.csv import Csv
from console.model.fields import Json
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import count, one_line
from console.reports.inventory import FIELDS, csv_row, csv_text, list_document, operator_document, table_lines
from console.state.view import View
from console.upgrades.catalog_check import CatalogCheck, CatalogResult, InstalledOperator, check_operator
from console.upgrades.inventory import Inventory, InventoryRow

# Each with the name of the CatalogSource that it stands for, or with none if it stands for any.
Catalogs = Sequence[tuple[str, CatalogContent]]

_COLOURS = {CatalogResult.STRANDED: "red", CatalogResult.UNKNOWN: "yellow", CatalogResult.NOT_CHECKED: "dim"}


def check_inventory(view: View, inventory: Inventory, catalogs: Catalogs) -> dict[Key, CatalogCheck]:
    return {row.key: _check(view, row, catalogs) for row in inventory.operators}


def _check(view: View, row: InventoryRow, catalogs: Catalogs) -> CatalogCheck:
    record, facts = view.find(row.key), row.facts
    if isinstance(record, Subscription):
        csv = view.get(Csv, Key(Csv.KIND, record.namespace, record.installed_csv))
        channels, source = (record.channel,) if record.channel else (), record.catalog
        limits = csv.max_openshift_versions if csv else None
        operator = InstalledOperator(
            record.package,
            channels,
            record.installed_csv,
            csv.version if csv else "",
            limits,
            starting_csv=record.starting_csv,
        )
        named = [content for name, content in catalogs if name and name in (source.name, source.path)]
    elif isinstance(record, ClusterExtension):
        operator = InstalledOperator(
            record.package, record.channels, record.installed_bundle, facts.version, None, is_extension=True
        )
        named = []
    else:
        return CatalogCheck(CatalogResult.NOT_CHECKED, "No Subscription to it was found.")
    if not (contents := named or [content for name, content in catalogs if not name]):
        return CatalogCheck(CatalogResult.NOT_CHECKED, f"No --catalog stands for {facts.catalog or 'its catalog'}.")
    package = next(filter(None, (content.packages.get(operator.package) for content in contents)), None)
    check = check_operator(operator, package, next_minor(cluster_version(view)))
    if isinstance(record, ClusterExtension) and record.version_range and check.hops:
        return check._replace(
            reason=f"{check.reason} Its version range, {record.version_range}, may end the path sooner.".strip()
        )
    return check


def catalog_document(inventory: Inventory, checks: Mapping[Key, CatalogCheck], snapshot: Snapshot) -> Json:
    operators = [operator_document(row) | {"catalogCheck": _document(checks[row.key])} for row in inventory.operators]
    return list_document(inventory, snapshot) | {"operators": operators}


def catalog_csv(inventory: Inventory, checks: Mapping[Key, CatalogCheck]) -> str:
    added = [f"catalogCheck.{field}" for field in _document(CatalogCheck(CatalogResult.UNKNOWN))]
    rows = ([*csv_row(row), *_document(checks[row.key]).values()] for row in inventory.operators)
    return csv_text([[*FIELDS, *added], *rows])


def _document(check: CatalogCheck) -> Json:
    upgrade = check.cluster_upgrade
    return {
        "result": check.result.value,
        "reason": check.reason or None,
        "hasPackage": check.has_package,
        "hasChannel": check.has_channel,
        "hasVersion": check.has_version,
        "head": check.head or None,
        "path": list(check.hops),
        "deprecations": list(check.deprecations),
        "blocksClusterUpgrade": upgrade.blocks,
        "unblockChannel": upgrade.channel or None,
        "unblockPath": list(upgrade.hops),
        "clusterUpgradeAdvice": upgrade.advice or None,
    }


def check_lines(inventory: Inventory, checks: Mapping[Key, CatalogCheck]) -> Iterator[Text]:
    rows = [(row, checks[row.key]) for row in inventory.operators]
    headings = ("NAMESPACE", "NAME", "VERSION", "CHANNEL", "IN THE CATALOG", "RESULT", "PATH")
    yield from table_lines(headings, ((_cells(row, check), _COLOURS.get(check.result, "")) for row, check in rows))
    yield Text()
    for row, check in rows:
        notes = (check.reason, check.cluster_upgrade.advice, *(f"Deprecated: {why}" for why in check.deprecations))
        if any(notes):
            yield Text.assemble((f"{one_line(row.key.path)}: ", "bold"), one_line(" ".join(filter(None, notes))))
    stranded = sum(check.result is CatalogResult.STRANDED for check in checks.values())
    totals = f"{count(len(rows), 'operator')}, {stranded} stranded"
    if unchecked := sum(
        check.result in (CatalogResult.UNKNOWN, CatalogResult.NOT_CHECKED) for check in checks.values()
    ):
        totals += f", {unchecked} not checked"
    if inventory.next_version:
        blocking = sum(
            row.cluster_upgrade.level == "blocking" or bool(check.cluster_upgrade.blocks) for row, check in rows
        )
        totals += f", {blocking} blocking OpenShift {inventory.next_version}"
    yield Text(f"{totals}.", "bold")


def _cells(row: InventoryRow, check: CatalogCheck) -> tuple[str, ...]:
    parts = {"package": check.has_package, "channel": check.has_channel, "version": check.has_version}
    present = next(
        (f"no {part}" for part, found in parts.items() if found is False), "yes" if check.has_package else ""
    )
    result = check.result.value.replace("-", " ")
    return (
        row.facts.namespace,
        row.key.name,
        row.installed.text,
        row.channel.text,
        present,
        result,
        " → ".join(check.versions),
    )
