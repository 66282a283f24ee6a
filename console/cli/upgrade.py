import click

from console.cli.options import Options, gate_options, pass_options, source_options


@click.command()
@click.argument("subscription")
@click.option(
    "--to", default="", metavar="VERSION", help="Go hop by hop up to this version or CSV. The default is one hop."
)
@click.option("--channel", default="", metavar="NAME", help="Change to this channel first.")
@click.option("--reinstall", is_flag=True, help="With --to: reinstall as that version, where no edge leads to it.")
@click.option("--dry-run", is_flag=True, help="Preview the plan that waits. Exit with 1 if it is predicted to fail.")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@gate_options
@source_options
@pass_options
def upgrade(
    options: Options,
    subscription: str,
    to: str,
    channel: str,
    reinstall: bool,
    dry_run: bool,
    output: str,
    stable_for: float,
    ignore_blockers: bool,
    yes: bool,
) -> None:
    """Upgrade an operator: preview each hop, approve it, and wait until it stays healthy."""
    from console.cli.hops import preview_first_run, run_hops
    from console.cli.operator_run import run_on_subscription
    from console.cli.previewing import find_subscription, preview_upgrade
    from console.cli.repairing import repair_session
    from console.cli.wiring import loaded_session
    from console.upgrades.approval import HealthGate
    from console.upgrades.upgrade import Upgrade

    if output != "text" and not dry_run:
        raise click.UsageError("-o is for the preview: add --dry-run.")
    if reinstall:
        if not to or output != "text":
            raise click.UsageError("--reinstall needs --to, and has no preview for -o.")
        run_on_subscription(
            options,
            subscription,
            lambda repairs, key: repairs.propose_reinstall(key, to, channel),
            dry_run=dry_run,
            yes=yes,
        )
    if dry_run and not (to or channel):
        with loaded_session(options, follow=False) as session:
            raise SystemExit(preview_upgrade(session, find_subscription(session, subscription, options.scope), output))
    with repair_session(options, dry_run=dry_run) as session:
        key = find_subscription(session, subscription, options.scope)
        hops = Upgrade(session, key, HealthGate(stable_for, ignore_blockers), to=to, channel=channel)
        raise SystemExit(preview_first_run(hops, output) if dry_run else run_hops(hops, session, yes=yes))
