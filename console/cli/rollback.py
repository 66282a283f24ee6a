import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--to", default="", metavar="VERSION", help="A version or a CSV's name. The default is the one before.")
@click.option("--dry-run", is_flag=True, help="Print the plan as kubectl commands, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: say yes to the plan and to its questions.")
@source_options
@pass_options
def rollback(options: Options, subscription: str, to: str, dry_run: bool, yes: bool) -> None:
    """Go back to an earlier version, and hold the operator there. Needs -n."""
    from console.cli.operator_run import run_on_subscription

    run_on_subscription(
        options, subscription, lambda repairs, key: repairs.propose_rollback(key, to), dry_run=dry_run, yes=yes
    )
