"""`list --catalog`: each operator of the inventory against its catalog, in each format."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from console.graph.snapshot import Snapshot
from console.model.fields import Json
from console.model.kinds import Key
from console.model.text import count, one_line
from console.reports.inventory import FIELDS, csv_row, csv_text, list_document, operator_document
from console.reports.tables import table_lines
from console.upgrades.catalog_check import CatalogCheck, CatalogResult
from console.upgrades.inventory import Inventory, InventoryRow

_COLOURS = {CatalogResult.STRANDED: "red", CatalogResult.UNKNOWN: "yellow", CatalogResult.NOT_CHECKED: "dim"}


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
