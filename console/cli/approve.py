import click

from console.cli.options import Options, gate_options, pass_options, plan_options, source_options


@click.command()
@click.argument("installplan")
@plan_options("Preview the plan. Exit with 1 if it is predicted to fail, or would be refused.")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@gate_options
@source_options
@pass_options
def approve(options: Options, installplan: str, output: str, stable_for: float, ignore_blockers: bool) -> None:
    """Preview one InstallPlan, approve all of it, and wait until its operators stay healthy."""
    from console.cli.previewing import print_dry_run
    from console.cli.repairing import ProgressLines, carry_out, repair_session
    from console.model.errors import CannotProceed
    from console.model.subscription import InstallPlan
    from console.model.text import listing
    from console.operations.goals import ApproveGoal, HealthGate
    from console.operations.operations import Operations

    if output != "text" and not options.dry_run:
        raise click.UsageError("-o is for the preview: add --dry-run.")
    with repair_session(options) as session:
        with session.reading() as view:
            plans = view.all(InstallPlan, options.scope)
        named = [plan.key for plan in plans if plan.name == installplan]
        if len(named) > 1:
            raise CannotProceed(f"{listing(key.namespace for key in named)} each have that plan.", "Give -n.")
        if not named:
            waiting = listing((plan.key.path for plan in plans if plan.phase == "RequiresApproval"), most=10)
            raise CannotProceed(f"No InstallPlan {installplan} was found.", waiting and f"These wait: {waiting}.")
        goal, operations = ApproveGoal(named[0], HealthGate(stable_for, ignore_blockers)), Operations(session)
        if options.dry_run:
            raise SystemExit(print_dry_run(goal, operations, output))
        raise SystemExit(carry_out(operations.propose_goal(goal, ProgressLines(0)), operations, options))
