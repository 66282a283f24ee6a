from typing import TYPE_CHECKING

import click

from console.cli.options import Options, pass_options, source_options
from console.model.errors import CannotProceed

if TYPE_CHECKING:
    from console.remedies.engine.journal import Journal


@click.command()
@click.argument("action", type=click.Choice(["list", "show", "resume", "undo"]), default="list")
@click.argument("run", default="")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@click.option("--dry-run", is_flag=True, help="With undo: print its plan as kubectl commands, and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing.")
@source_options
@pass_options
def runs(options: Options, action: str, run: str, output: str, dry_run: bool, yes: bool) -> None:
    """List, show, resume or undo repairs.

    RUN is an id, or the start of one. The default is the newest; for resume, the newest that is unfinished.
    """
    from console.cli.terminal import warn
    from console.remedies.engine.archive import Archive, runs_folder
    from console.remedies.wording.history import run_list, run_page

    if dry_run and action != "undo":
        raise click.UsageError("Only undo takes --dry-run.")
    archive = Archive(runs_folder(demo=options.demo or options.scenario is not None))
    journals = archive.journals()
    for why in archive.unreadable:
        warn(why)
    if action == "list":
        click.echo(run_list(_in_scope(journals, options), output))
    elif action == "show":
        click.echo(run_page(_named(journals, run), output))
    else:
        raise SystemExit(_carry_on(options, _named(journals, run) if run else None, action, dry_run=dry_run, yes=yes))


def _in_scope(journals: list["Journal"], options: Options) -> list["Journal"]:
    return [journal for journal in journals if options.scope in (None, journal.plan.subject.namespace)]


def _named(journals: list["Journal"], start: str) -> "Journal":
    matching = [journal for journal in journals if journal.id.startswith(start)]
    if not matching:
        raise CannotProceed(f"There is no run {start}".strip() + ".", "`olmconsole runs list` shows them.")
    if start and len(matching) > 1:
        raise CannotProceed(f"Several runs start with {start}.", ", ".join(journal.id for journal in matching))
    return matching[0]


def _carry_on(options: Options, journal: "Journal | None", action: str, *, dry_run: bool, yes: bool) -> int:
    from console.cli.repairing import carry_out, repair_session
    from console.remedies.engine.repairs import Repairs
    from console.remedies.engine.updates import Ending

    with repair_session(options, dry_run=False) as session:
        repairs = Repairs(session)
        if journal is None:
            ours = _in_scope(repairs.journals(), options)
            begun = (run for run in ours if run.unfinished or (action == "undo" and run.status != Ending.REFUSED))
            journal = next(begun, None)
        if journal is None and options.scope is None:
            # Another cluster's is refused, which says more than "no run" would.
            journal = next((run for run in repairs.archive.journals() if run.unfinished), None)
        if journal is None:
            click.echo(f"This cluster has no run to {action}.")
            return 0
        if action == "resume" and journal.status in (Ending.VERIFIED, Ending.UNDONE):
            click.echo(f"Run {journal.id} has ended as {journal.label}, so there is nothing to resume.")
            return 0
        proposal = repairs.propose_resume(journal) if action == "resume" else repairs.propose_undo(journal)
        return carry_out(proposal, repairs, dry_run=dry_run, yes=yes)
