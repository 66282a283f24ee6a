import click

from console.cli.completion import complete_codes
from console.cli.options import Duration, Options, pass_options, plan_options, source_options


@click.command()
@click.argument("code_or_id", shell_complete=complete_codes)
@click.option("--remedy", default="", metavar="NAME", help="Use this remedy, not the gentlest.")
@click.option("--choose", default="", metavar="ANSWER", help="The answer, where a remedy needs a choice.")
@plan_options()
@click.option("--watch-for", type=Duration(), help="Watch first. For a loop or a flap, the default is up to 10s.")
@source_options
@pass_options
def fix(options: Options, code_or_id: str, remedy: str, choose: str, watch_for: float | None) -> None:
    """Repair the findings with this code or id, each at its root cause."""
    from console.cli.fixing import Fixing, Wanted
    from console.cli.repairing import repair_session

    wanted = Wanted.parse(code_or_id, remedy)
    with repair_session(options) as session:
        raise SystemExit(Fixing(session, wanted, choose, options).run(watch_for))
