import click

from console.cli.options import Duration, Options, output_option, pass_options, source_options


@click.command()
@click.argument("subscription", default="")
@output_option("text", "json", "markdown")
@click.option("--watch-for", type=Duration(), default="0", help="On a cluster, watch for this long first.")
@click.option(
    "--look-back",
    type=Duration(),
    help="How far to go back before the recording or the watch began. The default is 1h, or no limit without either.",
)
@source_options
@pass_options
def timeline(options: Options, subscription: str, output: str, watch_for: float, look_back: float | None) -> None:
    """Show what happened to the operators, in order.

    The timeline has your own runs, other people's edits, OLM's installs, and when each finding began and ended. Times
    are in UTC. It is most complete from a recording. Otherwise it shows what the objects' timestamps still tell.

    SUBSCRIPTION limits it to one operator. It can also be a package or a ClusterExtension.

    \b
    Examples:
      olmconsole timeline --from incident.jsonl.gz -o markdown
      olmconsole timeline etcd -n databases --watch-for 2m
    """
    from console.cli.terminal import show, show_lines, warn
    from console.cli.wiring import chronicled_session, examine, was_watched
    from console.model.errors import CannotProceed
    from console.reports.chronology import chronology_blocks, chronology_document, chronology_lines
    from console.reports.json_report import dumps
    from console.reports.markdown import escaped
    from console.timeline.chronology import chronology

    with chronicled_session(options) as chronicle:
        _, snapshot, error = examine(chronicle.session, watch_for)
        assert snapshot
        watched = was_watched(snapshot, watch_for)
        found = chronology(
            chronicle, watched=watched, operator=subscription, look_back=look_back, verbose=options.verbose
        )
    for notice in snapshot.notices:
        warn(notice)
    scope = f" in namespace {snapshot.namespace}" if snapshot.namespace else ""
    title = f"Timeline of {subscription or 'the operators'}{scope} on {snapshot.source.name}"
    if output == "json":
        show(dumps(chronology_document(found, snapshot)) + "\n")
    elif output == "markdown":
        show("\n\n".join((f"## {escaped(title)}", *chronology_blocks(found))) + "\n")
    else:
        show_lines(chronology_lines(found, title))
    if error:
        raise CannotProceed(error)
