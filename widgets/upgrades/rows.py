"""The rows of the upgrades view: the inventory, and the operators that only the manifests have."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from console.desired.selection import WantedVersion, not_in_inventory, wanted_version
from console.desired.state import DesiredState
from console.model.kinds import CLUSTER_EXTENSION, Key
from console.model.text import count
from console.upgrades.columns import NOT_APPLICABLE, Cell
from console.upgrades.inventory import Inventory, InventoryRow
from widgets.formatting import ACCENT, ERROR, FAINT, INFO, MUTED, WARNING, fit, hanging, text
from widgets.upgrades.route_graph import route_graph

_LEVELS = {"plain": ("", ""), "attention": ("▲ ", WARNING), "blocking": ("✖ ", ERROR), "unknown": ("? ", MUTED)}
_LABEL_WIDTH = 12
_NOT_INSTALLED = Cell("not installed", detail="It is in the manifests, but not on the cluster. Press U to install it.")
_NOT_SEEN = Cell("not seen", "unknown", "It is in the manifests. Not every operator on the cluster could be read.")


class TableRow(NamedTuple):
    id: Key
    name: str
    cells: dict[str, Cell]  # By the title of their column.
    operator: InventoryRow | None = None  # None if only the manifests have it.
    wanted: WantedVersion | None = None  # None unless the manifests have it.

    def cell(self, title: str) -> Content:
        if title == "Operator":
            namespace = self.operator.facts.namespace if self.operator else self.id.namespace
            generation = " (v1)" if self.id.kind == CLUSTER_EXTENSION else ""
            return text(self.name or self.id.name, "bold") + text(f"{generation} {namespace}", FAINT)
        if title == "Wanted" and self.wanted and self.wanted.differs:
            return text(f"→ {self.wanted.text}", f"{ACCENT} bold")
        cell = self.cells.get(title, NOT_APPLICABLE)
        symbol, style = _LEVELS[cell.level]
        return text(symbol + cell.text, style)


def table_rows(inventory: Inventory, manifests: DesiredState | None) -> list[TableRow]:
    """Return a row for each operator, with those that the manifests have first."""
    rows = [_installed_row(operator, manifests) for operator in inventory.operators]
    for entry in not_in_inventory(manifests, inventory) if manifests else ():
        wanted = wanted_version(entry, None)
        cells = {"Status": _NOT_INSTALLED if inventory.complete else _NOT_SEEN, "Wanted": Cell(wanted.text)}
        rows.append(TableRow(entry.key, entry.package, cells, wanted=wanted))
    packages = Counter((row.id.namespace, row.name) for row in rows)
    # Two Subscriptions for one package are told apart by their own names.
    rows = [row._replace(name=row.id.name) if packages[row.id.namespace, row.name] > 1 else row for row in rows]
    return sorted(rows, key=lambda row: row.wanted is None)


def _installed_row(operator: InventoryRow, manifests: DesiredState | None) -> TableRow:
    cells = {
        "Status": operator.status,
        "Installed": operator.installed,
        "Waiting": operator.waiting,
        "Latest": operator.available,
        "Channel": operator.channel,
        "Approval": operator.approval,
        "Pending" if operator.key.kind == CLUSTER_EXTENSION else "InstallPlan": operator.pending,
        "Deprecated": operator.deprecation,
        "OpenShift": operator.cluster_upgrade,
    }
    entry = manifests.wanted_for(operator.key, operator.package) if manifests else None
    wanted = wanted_version(entry, operator.facts) if entry else None
    if wanted:
        cells = {"Wanted": Cell(wanted.text, detail="This is what the manifests ask for.")} | cells
    elif manifests:
        cells = {"Wanted": Cell("–", detail="The manifests do not have this operator.")} | cells
    return TableRow(operator.key, operator.package, cells, operator, wanted)


def summary_lines(inventory: Inventory, width: int, catalogs_read: bool) -> Iterator[Content]:
    waiting = text("" if catalogs_read else "  Reading the catalogs…", INFO)
    yield from hanging(" ", text(inventory.summary, MUTED) + waiting, width)
    if inventory.cluster_version:
        levels = [operator.cluster_upgrade.level for operator in inventory.operators]
        blocking, unknown = levels.count("blocking"), levels.count("unknown")
        yield Content.assemble(
            text(f" OpenShift {inventory.cluster_version} → {inventory.next_version}: ", "bold"),
            text(f"blocked by {count(blocking, 'operator')}", ERROR)
            if blocking
            else text("no operator is known to block it"),
            text(f", {unknown} not checked" if unknown else "", WARNING),
        )


def row_lines(row: TableRow, width: int) -> Iterator[Content]:
    yield from hanging("", text(f"{row.id}  ", "bold") + row.cell("Status").stylize_before(INFO), width)
    if reason := row.cells["Status"].detail:
        yield from hanging("", text(reason), width)
    facts = row.operator.facts if row.operator else None
    if facts and facts.route and facts.route.is_known and (facts.route.hops or facts.route.reason):
        yield from route_graph(facts.route, facts.version, width)
    for title, cell in row.cells.items():
        if title != "Status" and cell != NOT_APPLICABLE:
            detail = text(f"  {cell.detail.replace(reason, '').strip()}", MUTED)
            yield from hanging(fit(text(title, FAINT), _LABEL_WIDTH), (row.cell(title) + detail).rstrip(), width)
