"""`list --catalog`: the inventory against file-based catalogs."""

from collections.abc import Sequence
from pathlib import Path

import click

from console.cli.options import Options
from console.cli.terminal import show, warn
from console.cli.wiring import examine, loaded_session
from console.model.errors import CannotProceed
from console.reports.catalog_check import Catalogs, catalog_csv, catalog_document, check_inventory, check_lines
from console.reports.inventory import INCOMPLETE
from console.reports.json_report import dumps
from console.reports.results import without_credentials
from console.sources.files.catalogs import read_catalog
from console.upgrades.catalog_check import CatalogResult
from console.upgrades.inventory import inventory


def list_against_catalogs(options: Options, output: str, arguments: Sequence[str]) -> None:
    if options.is_fleet or ("-" in arguments and "-" in options.paths):
        raise click.UsageError("--catalog takes one cluster, and cannot share standard input with --from.")
    catalogs = _read(arguments)
    with loaded_session(options) as session:
        _, snapshot, error = examine(session, 0)
        assert snapshot
        with session.reading() as view:
            installed = inventory(view, snapshot.namespace, without_credentials(snapshot, show_env=False).findings)
            checks = check_inventory(view, installed, catalogs)
    for notice in (*snapshot.notices, *(notice for _, catalog in catalogs for notice in catalog.notices)):
        warn(notice)
    if not installed.complete:
        warn(INCOMPLETE)
    if output == "json":
        show(dumps(catalog_document(installed, checks, snapshot)) + "\n")
    else:
        show(catalog_csv(installed, checks) if output == "csv" else check_lines(installed, checks))
    results = {check.result for check in checks.values()} - {CatalogResult.NOT_CHECKED}
    if error:
        raise CannotProceed(error)
    if CatalogResult.STRANDED in results:
        raise SystemExit(1)
    if CatalogResult.UNKNOWN in results:
        raise CannotProceed("Whether every operator has a path is not known, as a CSV was not read.")
    if not results and not (installed.complete and any(not name for name, _ in catalogs)):
        raise CannotProceed("No operator was checked: no Subscription was read that a --catalog stands for.")


def _read(arguments: Sequence[str]) -> Catalogs:
    named = (("", given) if Path(given).exists() or "=" not in given else given.split("=", 1) for given in arguments)
    return [(name, read_catalog(path)) for name, path in named]
