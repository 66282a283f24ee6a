"""Measure olmconsole and its peers on a real API server, and print a Markdown table."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import click

from benchmarks import catalog, desired, loading, offline, openshift, readers, recording, routes, running
from benchmarks.figures import HEADING, compared_costs
from benchmarks.large_cluster import grow
from benchmarks.processes import median_of
from console.model import kinds
from tests.apiserver.programs import INSTRUCTIONS, missing_programs
from tests.apiserver.server import ApiServer


def scale(server, settings):
    if len(server.cluster.list(kinds.NAMESPACE)) > settings.namespaces // 10:
        raise click.ClickException("The row scale needs a server that is not filled yet, and 200 namespaces or more.")
    costs = []
    for namespaces in (settings.namespaces // 10, settings.namespaces):
        grow(server, namespaces)
        costs.append(median_of(settings.runs, lambda: loading.check(server.kubeconfig)))
    yield from compared_costs("Ten times the namespaces", costs[1], costs[0], "a tenth of them", time=10, memory=10)


ON_CLUSTER = {
    "scale": scale,
    "check": loading.cold_check,
    "bytes": loading.bytes_sent,
    "screen": loading.first_screen,
    "idle": running.idle,
    "storm": running.replayed_storm,
    "writes": running.written_storm,
    "million": running.million,
}
ON_RECORDING = {"recording": recording.against_parsing, "growth": recording.cost_per_event, "step": recording.step_back}
ON_EMPTY_CLUSTER = {"list": routes.list_with_plans}
ROWS = (
    ON_EMPTY_CLUSTER
    | ON_CLUSTER
    | ON_RECORDING
    | {
        "must-gather": offline.must_gather,
        "archive": offline.archive,
        "help": offline.help_imports,
        "catalog": catalog.catalog,
        "openshift": openshift.fleet_plan,
        "plan": desired.plan_many,
        "channel": routes.long_channel,
        "route": routes.route_preview,
        "streaming": readers.streaming,
        "trimming": readers.trimming,
    }
)


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--namespaces", default=400, show_default=True)
@click.option("--runs", default=3, show_default=True, help="Of each program. The median is shown.")
@click.option("--seconds", default=60, show_default=True, help="Of a storm, and of idling.")
@click.option("--events", default=1_000_000, show_default=True)
@click.option(
    "--must-gather",
    "must_gathers",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An unpacked one to measure too.",
)
@click.option(
    "--recording",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A .jsonl.gz from `olmconsole record`, for the rows recording, growth and step.",
)
@click.option(
    "--server",
    "running_in",
    type=click.Path(exists=True, path_type=Path),
    help="The folder of a `python -m tests.apiserver` to fill and use, so that the next run need not fill it.",
)
def main(rows, running_in, **options):
    possible = ROWS if options["recording"] else ROWS.keys() - ON_RECORDING.keys()
    if not set(rows).issubset(possible):
        raise click.UsageError("The rows recording, growth and step need --recording.")
    chosen, met = [name for name in ROWS if name in (rows or possible)], []
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        settings, server = SimpleNamespace(scratch=Path(folder), **options), None
        if running_in:
            server = ApiServer.attached(running_in, settings.scratch)
        elif (ON_CLUSTER | ON_EMPTY_CLUSTER).keys() & chosen:
            if missing_programs():
                raise click.ClickException(f"To run this, {INSTRUCTIONS}.")
            server = stack.enter_context(ApiServer.started(settings.scratch))
        print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n\n{HEADING}", flush=True)
        first_on_cluster = next((name for name in chosen if name in ON_CLUSTER), None)
        for name in chosen:
            if name == first_on_cluster != "scale":
                grow(server, settings.namespaces)
            for figure in ROWS[name](server, settings):
                print(figure, flush=True)
                met.append(figure.met)
    sys.exit(False in met)


main()
