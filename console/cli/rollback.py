import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@click.option(
    "--to", default="", metavar="VERSION", help="Roll back to this version or CSV. The default is the previous version."
)
@plan_options()
@source_options
@pass_options
def rollback(options: Options, subscription: str, to: str) -> None:
    """Roll an operator back to an earlier version.

    This reinstalls the operator at that version, and sets its approval to Manual so that OLM does not upgrade it again.
    Custom resources are kept. -n is required.
    """
    from console.cli.operator_run import run_on_operator
    from console.operations.goals import RollbackGoal

    run_on_operator(options, subscription, lambda key: RollbackGoal(key, to))
