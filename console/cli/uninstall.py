import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@plan_options()
@source_options
@pass_options
def uninstall(options: Options, subscription: str) -> None:
    """Uninstall an operator, and keep its data.

    This deletes the Subscription, the CSV and the objects that OLM created for it. CRDs, custom resources and volumes
    are kept. -n is required for a Subscription. A ClusterExtension keeps its CRDs too, unlike with kubectl delete.
    """
    from console.cli.operator_run import run_on_operator
    from console.operations.goals import UninstallGoal

    run_on_operator(options, subscription, UninstallGoal)
