"""`list` across contexts: each package's version on each cluster, and where they have drifted apart."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.text import Text

from console.model.fields import Json
from console.model.text import count, one_line
from console.olm.versions import is_newer
from console.reports.inventory import csv_text, list_document
from console.reports.json_report import SCHEMA_VERSION
from console.reports.results import ClusterResult
from console.reports.tables import table_lines
from console.upgrades.inventory import Inventory, InventoryRow


class MatrixRow(NamedTuple):
    package: str
    installs: Mapping[str, Sequence[InventoryRow] | None]  # By context. None where it may or may not be installed.

    @property
    def versions(self) -> set[str]:
        return {row.facts.version for rows in self.installs.values() for row in rows or ()} - {""}

    @property
    def drifts(self) -> bool:
        """Whether the clusters that have the operator run different versions of it."""
        per_cluster = {frozenset(row.facts.version for row in rows or ()) - {""} for rows in self.installs.values()}
        return len(per_cluster - {frozenset()}) > 1


class Matrix(NamedTuple):
    clusters: Sequence[ClusterResult]
    inventories: Mapping[str, Inventory]  # Of the clusters that were read.

    @property
    def rows(self) -> Iterator[MatrixRow]:
        packages = {row.package for inventory in self.inventories.values() for row in inventory.operators}
        for package in sorted(packages):
            yield MatrixRow(package, {cluster.name: self._installs(cluster.name, package) for cluster in self.clusters})

    def _installs(self, context: str, package: str) -> list[InventoryRow] | None:
        inventory = self.inventories.get(context)
        if inventory is None:
            return None
        rows = [row for row in inventory.operators if row.package == package]
        return rows if rows or inventory.complete else None


def matrix_document(matrix: Matrix) -> Json:
    clusters = [
        {"context": name, "error": error or None} | (list_document(matrix.inventories[name], found) if found else {})
        for name, found, error in matrix.clusters
    ]
    rows = [
        {
            "package": row.package,
            "versions": {
                context: None if installs is None else [install.facts.version or None for install in installs]
                for context, installs in row.installs.items()
            },
            "drift": row.drifts,
        }
        for row in matrix.rows
    ]
    return {"schemaVersion": SCHEMA_VERSION, "clusters": clusters, "matrix": rows}


def matrix_csv(matrix: Matrix) -> str:
    rows = ([row.package, *(_cell(row, context) for context in row.installs), row.drifts] for row in matrix.rows)
    return csv_text([["package", *(cluster.name for cluster in matrix.clusters), "drift"], *rows])


def matrix_lines(matrix: Matrix, *, wide: bool) -> Iterator[Text]:
    rows = list(matrix.rows)
    cells = (
        [row.package, *(_cell(row, context, marked=True, wide=wide) for context in row.installs), "drift" * row.drifts]
        for row in rows
    )
    styled = zip(cells, ("yellow" * row.drifts for row in rows), strict=True)
    yield from table_lines(["PACKAGE", *(cluster.name for cluster in matrix.clusters), "DRIFT"], styled)
    yield Text()
    yield from (
        Text(one_line(f"{name} was not read: {error}"), "magenta") for name, _, error in matrix.clusters if error
    )
    yield Text("▲ older than on another cluster, – not installed, ? unknown", "dim")
    drifting = sum(row.drifts for row in rows)
    yield Text(
        f"{count(len(rows), 'package')} on {count(len(matrix.clusters), 'cluster')}: {drifting} with drift.", "bold"
    )


def _cell(row: MatrixRow, context: str, *, marked: bool = False, wide: bool = False) -> str:
    installs = row.installs[context]
    if installs is None:
        return "?"
    parts = []
    for facts in (install.facts for install in installs):
        behind = marked and row.drifts and any(is_newer(version, facts.version) for version in row.versions)
        detail = f" ({', '.join(filter(None, (facts.namespace, facts.channel, facts.status.words)))})" * wide
        parts.append(f"{facts.version or ('?' if facts.csv else 'none yet')}{' ▲' * behind}{detail}")
    return ", ".join(dict.fromkeys(parts))
