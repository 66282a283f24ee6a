from collections.abc import Collection
from typing import TYPE_CHECKING

import click

from console.cli.options import Options, output_option, pass_options, plan_options, source_options
from console.model.errors import CannotProceed

if TYPE_CHECKING:
    from console.engine.journal import Journal
    from console.operations.operations import Operations

_TIME_IN_ID = len("20260301-100000")


@click.command()
@click.argument("action", type=click.Choice(["list", "show", "resume", "undo"]), default="list")
@click.argument("run", default="")
@output_option("text", "json", "markdown", help="The output format of list and show.")
@plan_options("With resume or undo, show the plan and change nothing.")
@source_options
@pass_options
def runs(options: Options, action: str, run: str, output: str) -> None:
    """List, show, resume or undo your earlier runs.

    A run is one use of a command that changes a cluster, such as fix or upgrade. Its journal and backup are stored on
    this machine.

    RUN is a run's id, or the start of one. The default is the newest run, or for resume the newest unfinished run.
    """
    from console.cli.terminal import warn
    from console.engine.archive import Archive, runs_folder
    from console.reports.run_history import run_list, run_page

    if options.dry_run and action not in ("resume", "undo"):
        raise click.UsageError("--dry-run and --script work only with resume and undo.")
    archive = Archive(runs_folder(demo=options.demo or options.scenario is not None))
    journals = archive.journals()
    for why in archive.unreadable.values():
        warn(why)
    if run and (damaged := [id for id in archive.unreadable if id.startswith(run)]) and action != "list":
        raise CannotProceed(f"Run {damaged[0]} is damaged.", "Its backup.yaml may still be usable.")
    if action == "list":
        click.echo(run_list(_in_scope(journals, options), output))
    elif action == "show":
        click.echo(run_page(_named(journals, run), output))
    else:
        raise SystemExit(_resume_or_undo(options, _named(journals, run) if run else None, action, archive.unreadable))


def _in_scope(journals: list["Journal"], options: Options) -> list["Journal"]:
    return [journal for journal in journals if options.scope in (None, journal.plan.namespace)]


def _named(journals: list["Journal"], start: str) -> "Journal":
    matching = [journal for journal in journals if journal.id.startswith(start)]
    if not matching:
        raise CannotProceed(f"There is no run {start}".strip() + ".", "To see your runs, use `olmconsole runs list`.")
    if start and len(matching) > 1:
        raise CannotProceed(f"Several runs start with {start}.", ", ".join(journal.id for journal in matching))
    return matching[0]


def _resume_or_undo(options: Options, journal: "Journal | None", action: str, damaged: Collection[str]) -> int:
    from console.cli.repairing import carry_out, repair_session
    from console.cli.run_progress import run_progress
    from console.engine.updates import Ending
    from console.operations.operations import Operations

    if options.paths:
        raise CannotProceed("A run can only be resumed or undone on its cluster. Remove --from.")
    with repair_session(options) as session:
        operations = Operations(session)
        journal = journal or _default(operations, options, action, damaged)
        if journal is None:
            click.echo(f"This cluster has no run to {action}.")
        elif action == "undo":
            with run_progress():
                proposal = operations.propose_undo(journal)
            return carry_out(proposal, operations, options)
        elif journal.status in (Ending.VERIFIED, Ending.UNDONE):
            click.echo(f"Run {journal.id} has ended as {journal.label}, so there is nothing to resume.")
        else:
            with run_progress(verbose=options.verbose) as on_update:
                proposal = operations.propose_resume(journal, on_update)
            return carry_out(proposal, operations, options)
    return 0


def _default(operations: "Operations", options: Options, action: str, damaged: Collection[str]) -> "Journal | None":
    """Return the newest run that the action applies to. A running one counts, so that it is refused and not skipped."""
    from console.engine.updates import Ending

    resumable = {journal.id for journal in operations.unfinished()}
    ours = _in_scope(operations.journals(), options)
    fitting = (
        run for run in ours if run.running or run.id in resumable or (action == "undo" and run.status != Ending.REFUSED)
    )
    journal = next(fitting, None)
    # An id begins with the run's time, to the second.
    if newer := [id for id in damaged if journal is None or id[:_TIME_IN_ID] >= journal.id[:_TIME_IN_ID]]:
        hint = f"To {action} another run, give its id from `olmconsole runs list`."
        raise CannotProceed(f"Run {max(newer)} is damaged, and may be the one to {action}. Nothing was changed.", hint)
    if journal is None and options.scope is None:
        # A run of another cluster is refused with a reason, which helps more than "no run".
        here = {run.id for run in ours}
        return next((run for run in operations.archive.journals() if run.unfinished and run.id not in here), None)
    return journal
