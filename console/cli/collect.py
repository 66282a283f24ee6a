import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@click.option("--show-env", is_flag=True, help="Do not mask the values of environment variables.")
@source_options
@pass_options
def collect(options: Options, file: str, show_env: bool) -> None:
    """Save everything that the checks read to a file.

    Attach the file to a ticket, and open it later with --from. It also records which kinds the cluster does not
    have, and which you may not read. A FILE that ends in .gz is compressed. Secrets are never saved.

    \b
    Examples:
      olmconsole collect cluster.jsonl.gz
      olmconsole check --from cluster.jsonl.gz
    """
    from contextlib import closing

    from console.cli.terminal import warn
    from console.cli.wiring import open_source
    from console.model.text import count, listing, one_line
    from console.sources.recording.recorder import Recorder

    with (
        closing(open_source(options)) as source,
        closing(Recorder(source, file, show_env=show_env, warn=warn)) as recorder,
    ):
        recorder.start()
    if unread := recorder.unreadable_kinds:
        warn(f"These kinds could not be read everywhere, so some checks may miss a fault: {listing(unread, most=12)}.")
    click.echo(f"Saved {count(recorder.changes, 'object')} to {one_line(file)}.", err=True)
