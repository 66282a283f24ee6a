"""`list --catalog`: the inventory against file-based catalogs."""

from console.cli.options import Options
from console.cli.terminal import show, warn
from console.cli.wiring import examine, loaded_session
from console.model.errors import CannotProceed
from console.reports.catalog_check import catalog_csv, catalog_document, check_lines
from console.reports.inventory import INCOMPLETE
from console.reports.json_report import dumps
from console.reports.results import without_credentials
from console.upgrades.catalog_check import CatalogResult, check_operator
from console.upgrades.inventory import inventory


def list_against_catalogs(options: Options, output: str) -> None:
    with loaded_session(options) as session:
        # Each operator's status comes from the cluster's own catalogs.
        catalogs, session.given_catalogs = session.given_catalogs, ()
        session.previews_plans = session.source.cluster is None
        _, snapshot, error = examine(session, 0)
        assert snapshot
        with session.reading() as view:
            installed = inventory(view, snapshot.namespace, without_credentials(snapshot, show_env=False).findings)
            checks = {row.key: check_operator(view, row.key, catalogs) for row in installed.operators}
    for notice in snapshot.notices:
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
        raise CannotProceed("For some operators it is not known whether the catalog has an upgrade path.")
    if not results and not (installed.complete and any(not name for name, _ in catalogs)):
        raise CannotProceed(
            "No operator was checked, because no Subscription that was read uses a catalog given with --catalog."
        )
