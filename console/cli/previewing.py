"""The dry run of `upgrade` and `approve`: the preview of every hop, and what the run would do first."""

from collections.abc import Iterator

import click

from console.cli.options import Options
from console.cli.repairing import print_plan
from console.cli.run_progress import run_progress
from console.cli.terminal import show_lines, warn
from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.model.errors import CannotProceed
from console.model.text import one_line
from console.operations.goals import ApproveGoal, UpgradeGoal
from console.operations.operations import Operations
from console.preview.result import Preview
from console.reports.json_report import dumps
from console.reports.lines import Line, Tone
from console.reports.markdown import escaped
from console.reports.preview_documents import preview_json, preview_markdown
from console.reports.preview_review import preview_review
from console.reports.preview_text import run_verdict, subject
from console.reports.review import warning_lines


def print_dry_run(goal: UpgradeGoal | ApproveGoal, operations: Operations, options: Options, output: str) -> int:
    """Print the preview in the format `output`, and return the exit status."""
    for notice in operations.session.snapshot().notices:
        warn(notice)
    try:
        with run_progress(verbose=options.verbose) as on_update:
            proposal = operations.propose_goal(goal, on_update)
    except NothingToDo as nothing:
        as_json = dumps(preview_json(None, operations.source))
        click.echo({"json": as_json, "markdown": escaped(str(nothing)), "text": one_line(str(nothing))}[output])
        return 0
    if (preview := proposal.preview) is None:
        targeted = isinstance(goal, UpgradeGoal) and bool(goal.to or goal.channel)
        return _without_preview(proposal, options, with_plan=output == "text" and targeted)
    if output == "json":
        click.echo(dumps(preview_json(proposal, proposal.source)))
    elif output == "markdown":
        click.echo(f"{preview_markdown(preview, proposal.source)}\n{escaped(run_verdict(proposal))}")
    else:
        show_lines(_preview_lines(proposal, preview, verbose=options.verbose))
    if preview.fails:
        return 1
    # A pipeline that only previews has no permission to write, and needs none.
    if proposal.refused_for_anyone and not proposal.no_install_plan and preview.hops[0].was_read:
        return 1
    return 0 if preview.bundles_read else 2


def _preview_lines(proposal: Proposal, preview: Preview, *, verbose: bool) -> Iterator[Line]:
    yield Line(f"Preview of {subject(preview)} on {proposal.cluster}", Tone.HEADING)
    yield from preview_review(
        preview, proposal.source, verbose=verbose, more_risks=warning_lines(proposal, verbose=verbose)
    )
    yield Line(run_verdict(proposal), Tone.HEADING)
    if not verbose:
        yield Line("Add -v to see every change, and why some checks were not made.", Tone.MUTED)


def _without_preview(proposal: Proposal, options: Options, *, with_plan: bool) -> int:
    """Report that no InstallPlan is waiting, and that the catalog has no hop or could not be read."""
    if with_plan:
        print_plan(proposal, options)
        if not proposal.refused:
            raise CannotProceed(
                "Nothing was previewed, because no InstallPlan is pending and the catalog has no upgrade."
            )
    elif proposal.refused and not proposal.no_install_plan:
        click.echo(one_line(run_verdict(proposal)), err=True)
    else:
        first = f"The run would start with this step: {proposal.plan.summary}" if proposal.plan else proposal.refusal
        raise CannotProceed("No InstallPlan waits for approval, so there is nothing to preview.", first)
    return int(proposal.refused)
