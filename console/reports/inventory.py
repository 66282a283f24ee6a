"""`list` for one cluster, in each format. In the JSON and the CSV: add, never rename."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from console.graph.snapshot import Snapshot
from console.model.fields import Json
from console.model.text import count, one_line
from console.olm.operator import RouteEnd
from console.reports.json_report import envelope
from console.reports.tables import table_lines
from console.upgrades.facts import OperatorFacts
from console.upgrades.inventory import Inventory, InventoryRow
from console.upgrades.status import UpgradeStatus

FIELDS = (
    "kind", "namespace", "name", "package", "csv", "version", "channel", "catalog", "approval", "pending", "latest",
    "status", "findings", "reason", "newerChannel", "newerChannelVersion", "inheritsManual", "deprecated",
    "clusterUpgrade", "route", "routeEnd", "routeEndReason",
)  # fmt: skip

INCOMPLETE = "Not every Subscription and CSV was read, so operators may be missing."

_MOST_HOPS = 6
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"\d+(\.\d+)?([eE]\d+)?")
_COLOURS = {"blocking": "red", "attention": "yellow"}
_MARKS = {"blocking": "✖ ", "attention": "▲ "}


def list_document(inventory: Inventory, snapshot: Snapshot) -> Json:
    return envelope(snapshot, operators=[operator_document(row) for row in inventory.operators])


def operator_document(row: InventoryRow) -> Json:
    facts, route = row.facts, row.facts.route
    path = [hop.bundle.name for hop in route.hops] if route and route.is_known else None
    texts = {
        "kind": row.key.kind,
        "namespace": facts.namespace,
        "name": row.key.name,
        "package": facts.package,
        "csv": facts.csv,
        "version": facts.version,
        "channel": facts.channel,
        "catalog": facts.catalog,
        "approval": facts.approval,
        "pending": facts.pending,
        "latest": facts.latest,
        "status": facts.status.value,
        "reason": facts.reason,
        "newerChannel": facts.newer_channel,
        "newerChannelVersion": facts.newer_channel_version,
    }
    return {name: text or None for name, text in texts.items()} | {
        "findings": list(facts.findings),
        "inheritsManual": facts.inherits_manual,
        "deprecated": row.deprecation.detail or row.deprecation.text if row.deprecation.level == "attention" else None,
        "clusterUpgrade": None
        if row.cluster_upgrade.level == "unknown"
        else row.cluster_upgrade.text.strip("–") or None,
        "route": path,
        "path": path,
        "routeEnd": route.end.value if route else RouteEnd.UNKNOWN.value,
        "routeEndReason": (route and route.reason) or None,
    }


def list_csv(inventory: Inventory) -> str:
    return csv_text([FIELDS, *map(csv_row, inventory.operators)])


def csv_row(row: InventoryRow) -> list[object]:
    document = operator_document(row)
    return [document[field] for field in FIELDS]


def _cell_of(value: object) -> str:
    if isinstance(value, list):
        return " ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value or "")


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_as_text(one_line(_cell_of(cell))) for cell in row] for row in rows
    )
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Quote a cell that a spreadsheet would run as a formula, or change as it changes the channel 4.10 to 4.1."""
    altered = _NUMBER.fullmatch(cell) and f"{float(cell):g}" != cell
    return f"'{cell}" if altered or _FORMULA.match(cell) else cell


def list_lines(inventory: Inventory, *, wide: bool) -> Iterator[Text]:
    rows = inventory.operators
    if rows:
        cells = [_cells(row, wide=wide) for row in rows]
        styles = (_COLOURS.get(row.status.level, "") for row in rows)
        yield from table_lines(
            [heading.upper() for heading in cells[0]], zip((list(row.values()) for row in cells), styles, strict=True)
        )
    if notes := [(row, note) for row in rows if (note := _note(row, inventory.next_version))]:
        yield Text()
        yield from (Text.assemble((one_line(row.key.path), "bold"), ": ", one_line(note)) for row, note in notes)
    yield Text()
    unknown = (row.facts.reason for row in rows if row.facts.status is UpgradeStatus.UNKNOWN and not row.facts.findings)
    yield from (Text(one_line(f"Status unknown: {reason}"), "dim") for reason in dict.fromkeys(unknown))
    if not inventory.complete:
        yield Text(INCOMPLETE, "yellow")
    yield Text(f"{inventory.summary}.", "bold")


def _cells(row: InventoryRow, *, wide: bool) -> dict[str, str]:
    facts = row.facts
    cells = {
        "Namespace": facts.namespace,
        "Name": row.key.name,
        "Version": row.installed.text,
        "Channel": row.channel.text,
        "Approval": row.approval.text,
        "Pending": facts.pending,
        "Latest": facts.latest or ("" if facts.status is UpgradeStatus.UNMANAGED else "?"),
        "Status": _MARKS.get(row.status.level, "") + row.status.text,
    }
    if wide:
        cells |= {
            "Kind": row.key.kind,
            "Package": facts.package,
            "CSV": facts.csv,
            "Catalog": facts.catalog,
            "Deprecated": row.deprecation.text,
            "Cluster upgrade": row.cluster_upgrade.text,
            "Route": " → ".join(hop.bundle.title for hop in facts.route.hops) if facts.route else "",
            "Findings": ",".join(facts.findings),
        }
    return cells


def _note(row: InventoryRow, next_version: str) -> str:
    facts = row.facts
    notes = (
        (facts.findings or facts.status not in (UpgradeStatus.UNMANAGED, UpgradeStatus.UNKNOWN)) and facts.reason,
        _route_note(facts),
        facts.newer_channel and f"Channel {facts.newer_channel} has a newer version, {facts.newer_channel_version}.",
        row.cluster_upgrade.level == "blocking"
        and f"{row.package} {facts.version} blocks the upgrade to OpenShift {next_version}.",
        row.deprecation.level == "attention" and f"Deprecated: {row.deprecation.text}.",
    )
    return " ".join(note for note in notes if isinstance(note, str) and note)


def _route_note(facts: OperatorFacts) -> str:
    if not (route := facts.route) or not route.hops:
        return ""
    versions = [hop.bundle.title for hop in route.hops]
    shown = versions if len(versions) <= _MOST_HOPS else [*versions[: _MOST_HOPS - 1], "…", versions[-1]]
    return f"Its upgrade route has {count(len(versions), 'hop')}: {' → '.join(shown)}. {route.reason}".strip()
