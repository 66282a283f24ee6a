from functools import partial

import click

from console.cli.options import (
    Options,
    batch_options,
    check_preview_format,
    gate_options,
    output_option,
    pass_options,
    plan_options,
    source_options,
)


@click.command()
@click.argument("subscription", required=False)
@click.option("--all", "every_operator", is_flag=True, help="Upgrade every operator to the head of its channel.")
@click.option(
    "--to", default="", metavar="VERSION", help="Upgrade to this version or CSV. The default is the next one."
)
@click.option("--channel", default="", metavar="NAME", help="Switch to this channel first.")
@click.option(
    "--reinstall",
    is_flag=True,
    help="With --to, reinstall at that version. Use it when the catalog has no upgrade path.",
)
@click.option(
    "--skip-crd-preflight",
    is_flag=True,
    help="For a ClusterExtension, turn off the CRD preflight of OLM v1 during each hop that it would refuse.",
)
@plan_options("Preview every hop and change nothing. Exit with 1 if a hop would fail or the run would be refused.")
@output_option("text", "json", "markdown", help="The format of the preview, with --dry-run.")
@batch_options
@gate_options
@source_options
@pass_options
def upgrade(
    options: Options,
    subscription: str | None,
    every_operator: bool,
    to: str,
    channel: str,
    reinstall: bool,
    skip_crd_preflight: bool,
    output: str,
    parallel: int,
    rollback_on_failure: bool,
    stable_for: float,
    ignore_blockers: bool,
) -> None:
    """Upgrade an operator, one version at a time.

    Each step to a new version is a hop. olmconsole previews the hop, approves its InstallPlan, and waits until the new
    version has stayed healthy. It stops at the first hop that fails. For a ClusterExtension, it sets the version in
    place of an approval.

    \b
    Examples:
      olmconsole upgrade etcd -n databases --to 0.9.4 --dry-run
      olmconsole upgrade etcd -n databases --to 0.9.4
      olmconsole upgrade --all
    """
    from console.cli.operator_run import find_operator, run_on_operator
    from console.cli.previewing import print_dry_run
    from console.cli.wiring import loaded_session
    from console.operations.goals import HealthGate, ReinstallGoal, UpgradeGoal
    from console.operations.operations import Operations

    check_preview_format(options, output)
    if every_operator:
        if subscription or to or channel or reinstall or skip_crd_preflight or options.script:
            raise click.UsageError(
                "--all cannot be used with a name, --to, --channel, --reinstall, --skip-crd-preflight or --script."
            )
        from console.cli.applying import Applier
        from console.desired.installed import all_at_channel_heads

        gate = HealthGate(stable_for, ignore_blockers)
        applier = Applier(options, gate, parallel=parallel, rollback_on_failure=rollback_on_failure, output=output)
        raise SystemExit(applier.on_cluster(partial(all_at_channel_heads, namespace=options.scope)))
    if subscription is None or rollback_on_failure:
        raise click.UsageError(
            "--rollback-on-failure needs --all." if subscription else "Name an operator, or give --all."
        )
    if reinstall:
        if not to or output != "text":
            raise click.UsageError("--reinstall needs --to, and cannot be used with -o.")
        run_on_operator(options, subscription, partial(ReinstallGoal, to=to, channel=channel))
    goal = partial(
        UpgradeGoal,
        to=to,
        channel=channel,
        gate=HealthGate(stable_for, ignore_blockers),
        skip_crd_preflight=skip_crd_preflight,
    )
    if options.script or not options.dry_run:
        run_on_operator(options, subscription, goal, reinstalls=False)
    with loaded_session(options) as session:
        operations = Operations(session)
        key = find_operator(operations, subscription, options.scope)
        raise SystemExit(print_dry_run(goal(key), operations, options, output))
