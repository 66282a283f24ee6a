import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--channel", default="", metavar="NAME", help="The channel to follow.")
@click.option("--source", "catalog", default="", metavar="NAMESPACE/NAME", help="The CatalogSource to use.")
@click.option(
    "--approval",
    type=click.Choice(["Manual", "Automatic"], case_sensitive=False),
    help="Whether upgrades wait for approval.",
)
@plan_options()
@source_options
@pass_options
def set(options: Options, subscription: str, channel: str, catalog: str, approval: str | None) -> None:
    """Change a Subscription's channel, catalog or approval.

    Before it makes the change, olmconsole shows what OLM will do as a result.
    """
    from console.cli.operator_run import run_on_operator
    from console.model import kinds
    from console.operations.goals import SettingsGoal

    if not (channel or catalog or approval):
        raise click.UsageError("Give --channel, --source or --approval.")
    parts = catalog.split("/")
    if catalog and (len(parts) != 2 or not all(parts)):
        raise click.BadParameter("Give the CatalogSource as NAMESPACE/NAME.", param_hint="--source")
    source = kinds.Key(kinds.CATALOG_SOURCE, *parts) if catalog else None
    manual = approval == "Manual" if approval else None
    run_on_operator(options, subscription, lambda key: SettingsGoal(key, channel, source, manual), reinstalls=False)
