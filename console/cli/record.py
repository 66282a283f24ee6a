import click

from console.cli.options import Duration, Options, pass_options, source_options


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, readable=False))
@click.option(
    "--for",
    "seconds",
    type=Duration(),
    help="Stop after this long, such as 10m. The default is to record until Ctrl-C.",
)
@click.option("--show-env", is_flag=True, help="Do not mask the values of environment variables.")
@source_options
@pass_options
def record(options: Options, file: str, seconds: float | None, show_env: bool) -> None:
    """Record changes to the operators in a file.

    Open the recording later with --from. A FILE that ends in .gz is compressed. Secrets are never recorded.
    A recording can include other namespaces even with -n.

    \b
    Examples:
      olmconsole record incident.jsonl.gz --for 10m
      olmconsole timeline --from incident.jsonl.gz
    """
    from contextlib import closing

    from console.cli.terminal import until_stopped, warn
    from console.cli.wiring import open_source
    from console.model.text import count, one_line
    from console.sources.recording.recorder import Recorder

    with (
        closing(open_source(options)) as source,
        closing(Recorder(source, file, show_env=show_env, warn=warn)) as recorder,
        until_stopped(),
    ):
        recorder.start()
        if recorder.live:
            click.echo(f"Recording to {one_line(file)}. Press Ctrl-C to stop.", err=True)
            recorder.run(seconds)
    click.echo(f"Wrote {count(recorder.changes, 'event')} to {one_line(file)}.", err=True)
