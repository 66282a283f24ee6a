from importlib import import_module
from pkgutil import iter_modules

import click

from console import reports
from console.cli.options import (
    Duration,
    Options,
    catalog_option,
    fleet_options,
    output_option,
    pass_options,
    source_options,
)

# A format is a module NAME_report, with a function `render`.
OUTPUTS = [
    module.name.removesuffix("_report") for module in iter_modules(reports.__path__) if module.name.endswith("_report")
]


@click.command()
@output_option(*OUTPUTS)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "never"]),
    default="error",
    show_default=True,
    help="Exit with 1 if a finding has this severity or a higher one.",
)
@click.option(
    "--watch-for", type=Duration(), default="0", help="Watch for this long first, to catch faults that come and go."
)
@click.option("--show-env", is_flag=True, help="Do not mask environment variables that OLM's messages quote.")
@catalog_option()
@fleet_options
@source_options
@pass_options
def check(
    options: Options, output: str, fail_on: str, watch_for: float, show_env: bool, parallel: int, cluster_timeout: float
) -> None:
    """Show what is wrong, and how to fix it.

    Each root cause is listed with its evidence, its consequences and the next step. To check several clusters, use
    --all-contexts or repeat --context.

    The exit status is 1 if there are errors, and 2 if the cluster or file could not be read.

    \b
    Examples:
      olmconsole check -n databases
      olmconsole check --from must-gather.tar.gz -o markdown
    """
    from console.cli.terminal import show, warn
    from console.cli.wiring import chronicled_session, examine, loaded_session, was_watched
    from console.model.errors import CannotProceed
    from console.model.findings import Severity
    from console.reports.results import CheckReport, without_credentials

    history = None
    if options.is_fleet:
        from console.cli.fleet import check_fleet

        results = check_fleet(options, watch_for=watch_for, parallel=parallel, timeout=cluster_timeout)
    elif output == "markdown":
        from console.timeline.chronology import chronology

        with chronicled_session(options) as chronicle:
            results = [examine(chronicle.session, watch_for, logs=True)]
            if results[0].snapshot and was_watched(results[0].snapshot, watch_for):
                history = chronology(chronicle, watched=True, verbose=options.verbose)
    else:
        with loaded_session(options) as session:
            results = [examine(session, watch_for, logs=True)]
    for name, snapshot, error in results:
        for notice in snapshot.notices if snapshot else ():
            warn(f"{name}: {notice}" if options.is_fleet else notice)
        if error and options.is_fleet and output != "text":
            warn(f"{name}: {error}")
    results = [
        result._replace(snapshot=result.snapshot and without_credentials(result.snapshot, show_env=show_env))
        for result in results
    ]
    threshold = None if fail_on == "never" else Severity(fail_on)
    report = CheckReport(results, options.is_fleet, threshold, history)
    show(import_module(f"console.reports.{output}_report").render(report))
    if results[0].error and not options.is_fleet:
        raise CannotProceed(results[0].error)
    if threshold and any(result.snapshot and result.snapshot.fails(threshold) for result in results):
        raise SystemExit(1)
    if any(result.error for result in results):
        raise SystemExit(2)
