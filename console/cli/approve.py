import click

from console.cli.options import Options, gate_options, pass_options, source_options


@click.command()
@click.argument("installplan")
@click.option("--dry-run", is_flag=True, help="Preview the plan. Exit with 1 if it is predicted to fail.")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@gate_options
@source_options
@pass_options
def approve(
    options: Options, installplan: str, dry_run: bool, output: str, stable_for: float, ignore_blockers: bool, yes: bool
) -> None:
    """Preview one InstallPlan, approve all of it, and wait until its operators stay healthy."""
    from console.cli.previewing import print_preview
    from console.cli.repairing import carry_out, repair_session
    from console.model.errors import CannotProceed
    from console.model.subscription import InstallPlan
    from console.model.text import listing
    from console.preview.preview import preview_plan
    from console.remedies.engine.repairs import Repairs
    from console.upgrades.approval import HealthGate, propose_approval

    if output != "text" and not dry_run:
        raise click.UsageError("-o is for the preview: add --dry-run.")
    with repair_session(options, dry_run=dry_run) as session:
        with session.reading() as view:
            plans = view.all(InstallPlan, options.scope)
        named = [plan.key for plan in plans if plan.name == installplan]
        if len(named) > 1:
            raise CannotProceed(f"{listing(key.namespace for key in named)} each have that plan.", "Give -n.")
        if not named:
            waiting = listing((plan.key.path for plan in plans if plan.phase == "RequiresApproval"), most=10)
            raise CannotProceed(f"No InstallPlan {installplan} was found.", waiting and f"These wait: {waiting}.")
        repairs = Repairs(session)
        if dry_run:
            raise SystemExit(print_preview(preview_plan(session, named[0]), repairs.source, output))
        proposal = propose_approval(session, repairs, named[0], HealthGate(stable_for, ignore_blockers))
        raise SystemExit(carry_out(proposal, repairs, dry_run=False, yes=yes))
