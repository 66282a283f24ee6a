import click

from console.cli.options import Duration, Options, pass_options, source_options


@click.command()
@click.option("-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option(
    "--fail-on",
    type=click.Choice(["error", "warning", "never"]),
    default="error",
    show_default=True,
    help="Exit with 1 if a finding is at least this bad.",
)
@click.option("--watch-for", type=Duration(), default="0", help="Watch first, to catch loops and flaps.")
@source_options
@pass_options
def check(options: Options, output: str, fail_on: str, watch_for: float) -> None:
    """Print what is wrong, root causes first."""
    from console.cli.terminal import show
    from console.cli.wiring import look
    from console.model.findings import Severity
    from console.reports.json_report import check_document, dumps

    picture = look(options, watch_for)
    if output == "json":
        click.echo(dumps(check_document(picture)))
    else:
        from console.reports.text_report import check_lines

        show(check_lines(picture))
    if fail_on != "never" and picture.fails(Severity(fail_on)):
        raise SystemExit(1)
