"""The dry run of `upgrade` and `approve`: the preview of every hop, and what the run would do first."""

import click

from console.cli.repairing import ProgressLines
from console.cli.terminal import show, warn
from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.model.errors import CannotProceed
from console.model.text import one_line, printable
from console.operations.goals import ApproveGoal, UpgradeGoal
from console.operations.operations import Operations
from console.reports.json_report import dumps
from console.reports.markdown import escaped
from console.reports.preview_documents import preview_json, preview_markdown
from console.reports.preview_text import preview_lines, run_verdict
from console.reports.script import script


def print_dry_run(goal: UpgradeGoal | ApproveGoal, operations: Operations, output: str) -> int:
    """Returns the exit status."""
    for notice in operations.session.snapshot().notices:
        warn(notice)
    try:
        proposal = operations.propose_goal(goal, ProgressLines(0))
    except NothingToDo as nothing:
        as_json = dumps(preview_json(None, operations.source))
        click.echo({"json": as_json, "markdown": escaped(str(nothing)), "text": one_line(str(nothing))}[output])
        return 0
    if (preview := proposal.preview) is None:
        targeted = isinstance(goal, UpgradeGoal) and bool(goal.to or goal.channel)
        return _without_preview(proposal, as_script=output == "text" and targeted)
    if output == "json":
        click.echo(dumps(preview_json(proposal, proposal.source)))
    elif output == "markdown":
        click.echo(f"{preview_markdown(preview, proposal.source)}\n{escaped(run_verdict(proposal))}")
    else:
        show(preview_lines(preview, proposal.source))
        click.echo(one_line(run_verdict(proposal)))
    if preview.fails:
        return 1
    # A pipeline that only previews has no permission to write, and needs none.
    if proposal.refused_for_anyone and not proposal.no_install_plan and preview.hops[0].was_read:
        return 1
    return 0 if preview.bundles_read else 2


def _without_preview(proposal: Proposal, *, as_script: bool) -> int:
    """No plan waits, and the catalog has no hop or could not be read."""
    if as_script:
        click.echo(printable(script(proposal)), nl=False)
        if not proposal.refused:
            raise CannotProceed("No hop was previewed: no InstallPlan waits for approval, and no catalog told of one.")
    elif proposal.refused and not proposal.no_install_plan:
        click.echo(one_line(run_verdict(proposal)), err=True)
    else:
        first = f"The run would begin with this: {proposal.plan.summary}" if proposal.plan else proposal.refusal
        raise CannotProceed("No InstallPlan waits for approval, so there is nothing to preview.", first)
    return int(proposal.refused)
