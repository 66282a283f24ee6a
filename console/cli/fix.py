import click

from console.cli.completion import complete_codes
from console.cli.options import Duration, Options, pass_options, plan_options, source_options


@click.command()
@click.argument("code_or_id", shell_complete=complete_codes)
@click.option("--remedy", default="", metavar="NAME", help="Use this remedy. The default is the least disruptive one.")
@click.option("--choose", default="", metavar="ANSWER", help="Your answer, if the remedy asks you to choose.")
@plan_options()
@click.option(
    "--watch-for",
    type=Duration(),
    help="Watch for this long first. For a fault that comes and goes, the default is up to 10s.",
)
@source_options
@pass_options
def fix(options: Options, code_or_id: str, remedy: str, choose: str, watch_for: float | None) -> None:
    """Repair a finding.

    CODE_OR_ID is a code or an id that `check` printed. A code selects every finding with that code. If a finding is
    caused by another, the cause is repaired. olmconsole shows the plan, asks you to confirm it, and saves a backup.

    \b
    Examples:
      olmconsole fix stale-owner-uid --dry-run
      olmconsole fix 3f9a1c2e
    """
    from console.cli.fixing import Fixing, Wanted
    from console.cli.repairing import repair_session

    wanted = Wanted.parse(code_or_id, remedy)
    with repair_session(options) as session:
        raise SystemExit(Fixing(session, wanted, choose, options).run(watch_for))
