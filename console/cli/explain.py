import shutil

import click

from console.cli.completion import complete_codes
from console.cli.options import source_options


@click.command()
@click.argument("code", required=False, shell_complete=complete_codes)
@click.option(
    "-o",
    "--output",
    type=click.Choice(["text", "json", "markdown"]),
    default="text",
    show_default=True,
    help="The output format.",
)
@click.option("--errors", is_flag=True, help="List the errors that `explain -` and `check` recognize in messages.")
@source_options
def explain(code: str | None, output: str, errors: bool) -> None:
    """Explain a finding's code, or an error message from OLM.

    With no CODE, list all codes. With - as the CODE, read a message, a status or a few lines of a log from standard
    input, and print the cause and the next step.
    """
    from difflib import get_close_matches

    from console.checks.reference import as_json, as_markdown, as_text
    from console.checks.registry import all_checks
    from console.model.errors import CannotProceed
    from console.reports.json_report import dumps

    if errors:
        from console.reports import known_errors

        if code is not None:
            raise click.UsageError("--errors lists every known error, and takes no CODE.")
        lines = known_errors.markdown_lines() if output == "markdown" else known_errors.text_lines()
        click.echo(dumps(known_errors.as_json()) if output == "json" else "\n".join(lines))
        return
    if code == "-":
        from console.cli.explain_message import explain_message

        click.echo(explain_message(output), nl=False)
        return
    checks = all_checks()
    if code is not None and code not in checks:
        close = get_close_matches(code.lower(), checks, n=1)
        hint = f"Did you mean {close[0]}?" if close else "To list the codes, run `olmconsole explain`."
        raise CannotProceed(f"There is no finding with the code {code!r}.", hint)
    chosen = [checks[code]] if code else list(checks.values())
    if output == "json":
        click.echo(dumps(as_json(chosen[0]) if code else [as_json(check) for check in chosen]))
    elif output == "markdown":
        click.echo(as_markdown(chosen), nl=False)
    elif code:
        click.echo(as_text(chosen[0], min(shutil.get_terminal_size().columns, 100)))
    else:
        width = max(map(len, checks))
        click.echo("\n".join(f"{check.code:{width}}  {check.severity:7}  {check.title}" for check in chosen))
