import click

from console.cli.options import Options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--channel", default="", metavar="NAME", help="The channel to follow.")
@click.option("--source", "catalog", default="", metavar="NAMESPACE/NAME", help="The CatalogSource to use.")
@click.option("--approval", type=click.Choice(["Manual", "Automatic"], case_sensitive=False))
@plan_options
@source_options
@pass_options
def set(
    options: Options, subscription: str, channel: str, catalog: str, approval: str | None, dry_run: bool, yes: bool
) -> None:
    """Change a Subscription's channel, catalog or approval, having said what OLM will do next."""
    from console.cli.previewing import find_subscription
    from console.cli.repairing import carry_out, repair_session
    from console.model import kinds
    from console.remedies.engine.repairs import Repairs
    from console.upgrades.settings import SubscriptionChange, plan_settings

    if not (channel or catalog or approval):
        raise click.UsageError("Give --channel, --source or --approval.")
    parts = catalog.split("/")
    if catalog and (len(parts) != 2 or not all(parts)):
        raise click.BadParameter("Write it as NAMESPACE/NAME.", param_hint="--source")
    source = kinds.Key(kinds.CATALOG_SOURCE, *parts) if catalog else None
    wanted = SubscriptionChange(channel, source, approval == "Manual" if approval else None)
    with repair_session(options, dry_run=dry_run) as session:
        key, repairs = find_subscription(session, subscription, options.scope), Repairs(session)
        proposal = repairs.propose_plan("set", key, lambda view: plan_settings(view, key, wanted))
        raise SystemExit(carry_out(proposal, repairs, dry_run=dry_run, yes=yes))
