import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@plan_options()
@source_options
@pass_options
def dance(options: Options, subscription: str) -> None:
    """Reinstall an operator at the same version (the "OLM dance").

    This deletes the Subscription and the CSV, and creates them again. The operator's pods, CRDs and custom resources
    are kept, and so are its permissions and webhooks. -n is required. Try `fix` first, which is less disruptive.
    """
    from console.cli.operator_run import run_on_operator
    from console.operations.goals import DanceGoal

    run_on_operator(options, subscription, DanceGoal)
