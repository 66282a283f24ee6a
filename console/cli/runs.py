from collections.abc import Collection
from typing import TYPE_CHECKING

import click

from console.cli.options import Options, pass_options, plan_options, source_options
from console.model.errors import CannotProceed

if TYPE_CHECKING:
    from console.engine.journal import Journal
    from console.operations.operations import Operations

_TIME_IN_ID = len("20260301-100000")


@click.command()
@click.argument("action", type=click.Choice(["list", "show", "resume", "undo"]), default="list")
@click.argument("run", default="")
@click.option("-o", "--output", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True)
@plan_options("With resume or undo: print the plan as kubectl commands, and write nothing.")
@source_options
@pass_options
def runs(options: Options, action: str, run: str, output: str) -> None:
    """List, show, resume or undo repairs.

    RUN is an id, or the start of one. The default is the newest; for resume, the newest that is unfinished.
    """
    from console.cli.terminal import warn
    from console.engine.archive import Archive, runs_folder
    from console.reports.run_history import run_list, run_page

    if options.dry_run and action not in ("resume", "undo"):
        raise click.UsageError("Only resume and undo take --dry-run.")
    archive = Archive(runs_folder(demo=options.demo or options.scenario is not None))
    journals = archive.journals()
    for why in archive.unreadable.values():
        warn(why)
    if run and (damaged := [id for id in archive.unreadable if id.startswith(run)]) and action != "list":
        raise CannotProceed(f"Run {damaged[0]} is damaged.", "Its backup.yaml may still be whole.")
    if action == "list":
        click.echo(run_list(_in_scope(journals, options), output))
    elif action == "show":
        click.echo(run_page(_named(journals, run), output))
    else:
        raise SystemExit(_carry_on(options, _named(journals, run) if run else None, action, archive.unreadable))


def _in_scope(journals: list["Journal"], options: Options) -> list["Journal"]:
    return [journal for journal in journals if options.scope in (None, journal.plan.subject.namespace)]


def _named(journals: list["Journal"], start: str) -> "Journal":
    matching = [journal for journal in journals if journal.id.startswith(start)]
    if not matching:
        raise CannotProceed(f"There is no run {start}".strip() + ".", "`olmconsole runs list` shows them.")
    if start and len(matching) > 1:
        raise CannotProceed(f"Several runs start with {start}.", ", ".join(journal.id for journal in matching))
    return matching[0]


def _carry_on(options: Options, journal: "Journal | None", action: str, damaged: Collection[str]) -> int:
    from console.cli.repairing import ProgressLines, carry_out, repair_session
    from console.engine.updates import Ending
    from console.operations.operations import Operations

    if options.paths:
        raise CannotProceed("A run is resumed or undone on its cluster, not on a file.")
    with repair_session(options) as session:
        operations = Operations(session)
        journal = journal or _default(operations, options, action, damaged)
        if journal is None:
            click.echo(f"This cluster has no run to {action}.")
        elif action == "undo":
            return carry_out(operations.propose_undo(journal), operations, options)
        elif journal.status in (Ending.VERIFIED, Ending.UNDONE):
            click.echo(f"Run {journal.id} has ended as {journal.label}, so there is nothing to resume.")
        else:
            return carry_out(operations.propose_resume(journal, ProgressLines(0)), operations, options)
    return 0


def _default(operations: "Operations", options: Options, action: str, damaged: Collection[str]) -> "Journal | None":
    """The newest that the action applies to. One that is running counts, so that it is refused and not passed over."""
    from console.engine.updates import Ending

    resumable = {journal.id for journal in operations.unfinished()}
    ours = _in_scope(operations.journals(), options)
    fitting = (
        run for run in ours if run.running or run.id in resumable or (action == "undo" and run.status != Ending.REFUSED)
    )
    journal = next(fitting, None)
    # An id begins with the run's time, to the second.
    if newer := [id for id in damaged if journal is None or id[:_TIME_IN_ID] >= journal.id[:_TIME_IN_ID]]:
        hint = f"To {action} another run, give its id: `olmconsole runs list` shows them."
        raise CannotProceed(f"Run {max(newer)} is damaged, and may be the one to {action}. Nothing was changed.", hint)
    if journal is None and options.scope is None:
        # Another cluster's is refused, which says more than "no run" would.
        here = {run.id for run in ours}
        return next((run for run in operations.archive.journals() if run.unfinished and run.id not in here), None)
    return journal
