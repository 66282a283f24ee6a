from functools import partial

import click

from console.cli.options import Options, gate_options, pass_options, plan_options, source_options


@click.command()
@click.argument("subscription")
@click.option(
    "--to", default="", metavar="VERSION", help="Go hop by hop up to this version or CSV. The default is one hop."
)
@click.option("--channel", default="", metavar="NAME", help="Change to this channel first.")
@click.option("--reinstall", is_flag=True, help="With --to: reinstall as that version, where no edge leads to it.")
@plan_options("Preview every hop. Exit with 1 if one is predicted to fail, or the run would be refused.")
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
    output: str,
    stable_for: float,
    ignore_blockers: bool,
) -> None:
    """Upgrade an operator: preview each hop, approve it, and wait until it stays healthy."""
    from console.cli.operator_run import find_subscription, run_on_subscription
    from console.cli.previewing import print_dry_run
    from console.cli.wiring import loaded_session
    from console.operations.goals import HealthGate, ReinstallGoal, UpgradeGoal
    from console.operations.operations import Operations

    if output != "text" and not options.dry_run:
        raise click.UsageError("-o is for the preview: add --dry-run.")
    if reinstall:
        if not to or output != "text":
            raise click.UsageError("--reinstall needs --to, and has no preview for -o.")
        run_on_subscription(options, subscription, partial(ReinstallGoal, to=to, channel=channel))
    goal = partial(UpgradeGoal, to=to, channel=channel, gate=HealthGate(stable_for, ignore_blockers))
    if not options.dry_run:
        run_on_subscription(options, subscription, goal, reinstalls=False)
    with loaded_session(options) as session:
        operations = Operations(session)
        key = find_subscription(operations, subscription, options.scope)
        raise SystemExit(print_dry_run(goal(key), operations, output))
