import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.argument("subscription")
@click.option("--dry-run", is_flag=True, help="Preview the plan that waits. Exit with 1 if it is predicted to fail.")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@source_options
@pass_options
def upgrade(options: Options, subscription: str, dry_run: bool, output: str) -> None:
    """Show what an operator's next upgrade would change, and whether it would fail."""
    from console.cli.previewing import find_subscription, preview_upgrade
    from console.cli.wiring import loaded_session

    if not dry_run:
        raise click.UsageError("Give --dry-run.")
    with loaded_session(options, follow=False) as session:
        key = find_subscription(session, subscription, options.scope)
        raise SystemExit(preview_upgrade(session, key, output))
