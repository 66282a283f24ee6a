import click

from console.cli.manifests import filename_option, load_desired_state
from console.cli.options import Options, batch_options, gate_options, pass_options, preview_options, source_options


@click.command()
@filename_option()
@click.option("--allow-rollback", is_flag=True, help="Roll back an operator that is newer than its manifest.")
@preview_options
@batch_options
@gate_options
@source_options
@pass_options
def apply(
    options: Options,
    filenames: tuple[str, ...],
    allow_rollback: bool,
    parallel: int,
    rollback_on_failure: bool,
    stable_for: float,
    ignore_blockers: bool,
) -> None:
    """Bring the operators to the versions in your manifests.

    olmconsole shows the plan and asks once. It then installs what is missing, and upgrades hop by hop, waiting until
    each new version has stayed healthy. It never uninstalls. If it is interrupted, run it again.

    With several --context, the clusters are changed in that order, and the first failure stops the rest.

    \b
    Examples:
      olmconsole apply -f operators/
      olmconsole apply -f operators/ --context staging --context prod --rollback-on-failure
    """
    from console.cli.applying import Applier
    from console.operations.goals import HealthGate

    desired = load_desired_state(filenames, options)
    applier = Applier(
        options,
        HealthGate(stable_for, ignore_blockers),
        parallel=parallel,
        rollback_on_failure=rollback_on_failure,
        allow_rollback=allow_rollback,
    )
    raise SystemExit(applier.on_fleet(desired) if options.is_fleet else applier.on_cluster(lambda _: desired))
