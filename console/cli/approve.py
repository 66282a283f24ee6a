import click

from console.cli.options import (
    Options,
    check_preview_format,
    gate_options,
    output_option,
    pass_options,
    plan_options,
    source_options,
)


@click.command()
@click.argument("installplan")
@plan_options("Preview the InstallPlan and change nothing. Exit with 1 if it would fail or be refused.")
@output_option("text", "json", "markdown", help="The format of the preview, with --dry-run.")
@gate_options
@source_options
@pass_options
def approve(options: Options, installplan: str, output: str, stable_for: float, ignore_blockers: bool) -> None:
    """Preview and approve an InstallPlan.

    This approves everything in the InstallPlan, then waits until its operators have stayed healthy. To upgrade only one
    of the operators in a shared InstallPlan, use `upgrade`.
    """
    from console.cli.previewing import print_dry_run
    from console.cli.repairing import carry_out, repair_session
    from console.cli.run_progress import run_progress
    from console.model.errors import CannotProceed
    from console.model.subscription import InstallPlan
    from console.model.text import listing
    from console.operations.goals import ApproveGoal, HealthGate
    from console.operations.operations import Operations

    check_preview_format(options, output)
    with repair_session(options) as session:
        with session.reading() as view:
            plans = view.all(InstallPlan, options.scope)
        named = [plan.key for plan in plans if plan.name == installplan]
        if len(named) > 1:
            namespaces = listing(key.namespace for key in named)
            raise CannotProceed(
                f"An InstallPlan {installplan} exists in {namespaces}.", "Choose the namespace with -n."
            )
        if not named:
            waiting = listing((plan.key.path for plan in plans if plan.phase == "RequiresApproval"), most=10)
            raise CannotProceed(
                f"No InstallPlan {installplan} was found.", waiting and f"Waiting for approval: {waiting}."
            )
        goal, operations = ApproveGoal(named[0], HealthGate(stable_for, ignore_blockers)), Operations(session)
        if options.dry_run and not options.script:
            raise SystemExit(print_dry_run(goal, operations, options, output))
        with run_progress(verbose=options.verbose) as on_update:
            proposal = operations.propose_goal(goal, on_update)
        raise SystemExit(carry_out(proposal, operations, options))
