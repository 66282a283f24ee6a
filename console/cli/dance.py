import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@plan_options()
@source_options
@pass_options
def dance(options: Options, subscription: str) -> None:
    """Reinstall an operator at its version, keeping its pods, permissions and webhooks. Needs -n."""
    from console.cli.operator_run import run_on_subscription
    from console.operations.goals import DanceGoal

    run_on_subscription(options, subscription, DanceGoal)
