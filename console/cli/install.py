from functools import partial

import click

from console.cli.options import Options, gate_options, pass_options, preview_options, source_options


@click.command()
@click.argument("package")
@click.option("--channel", default="", metavar="NAME", help="The channel to follow. The default is the package's own.")
@click.option("--to", default="", metavar="VERSION", help="Install this version or CSV. The default is the latest.")
@click.option("--source", default="", metavar="NAME", help="The CatalogSource to use, if several have the package.")
@click.option(
    "--approval",
    type=click.Choice(["Manual", "Automatic"], case_sensitive=False),
    help="How later upgrades are approved. The default is Manual with --to, and otherwise Automatic.",
)
@preview_options
@gate_options
@source_options
@pass_options
def install(
    options: Options,
    package: str,
    channel: str,
    to: str,
    source: str,
    approval: str | None,
    stable_for: float,
    ignore_blockers: bool,
) -> None:
    """Install an operator.

    olmconsole also creates the namespace, OperatorGroup and dependencies that it needs. It previews the install first,
    and afterwards waits until the operator has stayed healthy.

    \b
    Examples:
      olmconsole install etcd -n databases
      olmconsole install etcd -n databases --to 0.9.2 --dry-run
    """
    from console.cli.applying import Applier
    from console.desired.install import for_install
    from console.operations.goals import HealthGate

    if not (namespace := options.scope):
        raise click.UsageError("Give the namespace to install into with -n.")
    desired_for = partial(
        for_install,
        package=package,
        namespace=namespace,
        channel=channel,
        to=to,
        catalog=source,
        approval=approval or "",
    )
    raise SystemExit(Applier(options, HealthGate(stable_for, ignore_blockers)).on_cluster(desired_for))
