import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--to", default="", metavar="VERSION", help="A version or a CSV's name. The default is the one before.")
@plan_options()
@source_options
@pass_options
def rollback(options: Options, subscription: str, to: str) -> None:
    """Go back to an earlier version, and hold the operator there. Needs -n."""
    from console.cli.operator_run import run_on_subscription
    from console.operations.goals import RollbackGoal

    run_on_subscription(options, subscription, lambda key: RollbackGoal(key, to))
