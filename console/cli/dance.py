import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@plan_options
@source_options
@pass_options
def dance(options: Options, subscription: str, dry_run: bool, yes: bool) -> None:
    """Reinstall an operator at its version, keeping its pods, permissions and webhooks. Needs -n."""
    from console.cli.operator_run import run_on_subscription
    from console.remedies.engine.repairs import Repairs

    run_on_subscription(options, subscription, Repairs.propose_dance, dry_run=dry_run, yes=yes)
