from typing import TYPE_CHECKING

import click

from console.cli.options import Options, catalog_option, fleet_options, output_option, pass_options, source_options

if TYPE_CHECKING:
    from console.graph.snapshot import Snapshot
    from console.preview.pending import PreviewingSession
    from console.reports.results import ClusterResult
    from console.session.session import Session
    from console.upgrades.inventory import Inventory


@click.command()
@output_option("text", "wide", "json", "csv")
@catalog_option("Check each operator against this catalog, and exit with 1 if one would have no upgrade path.")
@fleet_options
@source_options
@pass_options
def list(options: Options, output: str, parallel: int, cluster_timeout: float) -> None:
    """List the operators, their versions and pending upgrades.

    If an operator is not upgrading, a note below the table says why. To compare versions across clusters, use
    --all-contexts or repeat --context.
    """
    if options.catalogs and not options.is_fleet:
        from console.cli.list_catalog import list_against_catalogs

        list_against_catalogs(options, output)
    elif options.is_fleet:
        _list_fleet(options, output, parallel, cluster_timeout)
    else:
        _list_cluster(options, output)


def _prepare(session: "PreviewingSession") -> None:
    """Ask for every operator's route, but preview no InstallPlan on a cluster: that takes hundreds of requests."""
    session.forecaster.for_every_operator = True
    session.previews_plans = session.source.cluster is None


def _inventory_of(session: "Session", snapshot: "Snapshot") -> "Inventory":
    from console.reports.results import without_credentials
    from console.upgrades.inventory import inventory

    with session.reading() as view:
        return inventory(view, snapshot.namespace, without_credentials(snapshot, show_env=False).findings)


def _list_cluster(options: Options, output: str) -> None:
    from console.cli.terminal import show, warn
    from console.cli.wiring import examine, loaded_session
    from console.model.errors import CannotProceed
    from console.reports.inventory import INCOMPLETE, list_csv, list_document, list_lines
    from console.reports.json_report import dumps

    with loaded_session(options) as session:
        _prepare(session)
        _, snapshot, error = examine(session, 0)
        assert snapshot
        inventory = _inventory_of(session, snapshot)
    for notice in snapshot.notices:
        warn(notice)
    if output == "json":
        click.echo(dumps(list_document(inventory, snapshot)))
    elif output == "csv":
        if not inventory.complete:
            warn(INCOMPLETE)
        click.echo(list_csv(inventory), nl=False)
    else:
        show(list_lines(inventory, wide=output == "wide"))
    if error:
        raise CannotProceed(error)


def _list_fleet(options: Options, output: str, parallel: int, timeout: float) -> None:
    from console.cli.fleet import check_fleet
    from console.cli.terminal import show, warn
    from console.reports.json_report import dumps
    from console.reports.matrix import Matrix, matrix_csv, matrix_document, matrix_lines

    inventories: dict[str, Inventory] = {}

    def keep_inventory(session: "Session", cluster: "ClusterResult") -> None:
        if cluster.snapshot:
            inventories[cluster.name] = _inventory_of(session, cluster.snapshot)

    clusters = check_fleet(
        options, watch_for=0, parallel=parallel, timeout=timeout, prepare=_prepare, also=keep_inventory
    )
    matrix = Matrix(clusters, {cluster.name: inventories[cluster.name] for cluster in clusters if cluster.snapshot})
    for name, snapshot, error in clusters:
        for notice in (*(snapshot.notices if snapshot else ()), *([error] if error and output == "csv" else ())):
            warn(f"{name}: {notice}")
    if output == "json":
        click.echo(dumps(matrix_document(matrix)))
    elif output == "csv":
        click.echo(matrix_csv(matrix), nl=False)
    else:
        show(matrix_lines(matrix, wide=output == "wide"))
    if any(cluster.error for cluster in clusters):
        raise SystemExit(2)
