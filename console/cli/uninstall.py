import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--dry-run", is_flag=True, help="Print the plan as kubectl commands, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: say yes to the plan and to its questions.")
@source_options
@pass_options
def uninstall(options: Options, subscription: str, dry_run: bool, yes: bool) -> None:
    """Remove an operator, and keep its CRDs and custom resources. Needs -n."""
    from console.cli.operator_run import run_on_subscription

    run_on_subscription(
        options, subscription, lambda repairs, key: repairs.propose_uninstall(key), dry_run=dry_run, yes=yes
    )
