"""What all the commands that write share: show the plan, ask, run it, and report how it ended."""

import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import click

from console.cli.consent import reason_not_to_run
from console.cli.main import INTERRUPTED
from console.cli.options import Options
from console.cli.run_progress import run_progress
from console.cli.terminal import show_lines, stdout_is_terminal
from console.cli.wiring import loaded_session
from console.engine.outcome import Outcome
from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.model.commands import olmconsole
from console.model.errors import ApiError, CannotProceed
from console.model.text import printable
from console.operations.operations import Operations
from console.reports.lines import Line, Tone
from console.reports.outcome import outcome_lines
from console.reports.review import review
from console.reports.script import script
from console.session.session import Session


@contextmanager
def repair_session(options: Options) -> Iterator[Session]:
    if options.paths and not options.dry_run:
        raise CannotProceed(
            "--from reads a file, so there is no cluster to change.",
            "Add --dry-run to get kubectl commands that the cluster's administrator can run.",
        )
    if options.catalogs and not options.dry_run:
        raise click.UsageError("--catalog is for --dry-run only. A real run uses the cluster's own catalogs.")
    with loaded_session(options) as session:
        try:
            yield session
        except NothingToDo as nothing:
            show_if_possible([Line(str(nothing), mark="#" if prints_script(options) else "")])


def carry_out(proposal: Proposal, operations: Operations, options: Options) -> int:
    """Review, confirm and run the plan, and each plan that follows it. Return the exit status."""
    if options.dry_run:
        print_plan(proposal, options)
        return int(proposal.refused)
    previous = None
    while True:
        show_if_possible([_title(proposal), *review(proposal, verbose=options.verbose, previous=previous)])
        if (reason := reason_not_to_run(proposal, options)) or proposal.plan is None:
            show_if_possible(_not_run(reason, proposal))
            return 1
        with interrupt_on_signals(), run_progress(proposal.plan.steps, verbose=options.verbose) as on_update:
            outcome = operations.run(proposal).execute(on_update)
        show_if_possible(outcome_lines(outcome, verbose=options.verbose))
        if outcome.following is None:
            return exit_status(outcome)
        previous, proposal = proposal, outcome.following


def prints_script(options: Options) -> bool:
    """Return whether a dry run prints kubectl commands. On a terminal they would push the review off the screen."""
    return options.dry_run and (options.script or not stdout_is_terminal())


def print_plan(proposal: Proposal, options: Options) -> None:
    """Print a plan for --dry-run."""
    if prints_script(options):
        click.echo(printable(script(proposal, verbose=options.verbose)), nl=False)
        return
    hints = " Add --script for kubectl commands." + ("" if options.verbose else " Add -v to see every step.")
    hint = "" if proposal.refused else hints
    ending = Line(f"Dry run: nothing was changed.{hint}", Tone.MUTED)
    show_lines([_title(proposal), *review(proposal, verbose=options.verbose), ending])


def _title(proposal: Proposal) -> Line:
    hops_done = sum(plan.stage == "hop" for plan in proposal.journal.verified_plans) if proposal.journal else 0
    is_later_hop = hops_done and proposal.plan and proposal.plan.stage == "hop" and not proposal.resuming
    hop = f" (hop {hops_done + 1})" if is_later_hop else ""
    return Line(f"Plan: {proposal.title}{hop}, on cluster {proposal.cluster}", Tone.HEADING)


def _not_run(reason: str, proposal: Proposal) -> Iterator[Line]:
    if not ((journal := proposal.journal) and journal.verified_plans and journal.unfinished):
        yield Line(f"{reason} Nothing was changed.")
        return
    yield Line(f"{reason} The run stops here, and its earlier changes remain. To continue it later, run:")
    yield Line(olmconsole("runs", "resume", journal.id).render(proposal.source), indent=1)


def show_if_possible(lines: Iterable[Line]) -> None:
    """Print the lines, ignoring a closed pipe or terminal. Neither may stop a run or change its exit status."""
    with suppress(OSError, CannotProceed):
        show_lines(lines)


@contextmanager
def interrupt_on_signals() -> Iterator[None]:
    """Treat SIGTERM and SIGHUP like Ctrl-C, so that the journal records how the run ended."""
    signals = (signal.SIGTERM, signal.SIGHUP) if threading.current_thread() is threading.main_thread() else ()
    handled = [number for number in signals if signal.getsignal(number) is signal.SIG_DFL]
    for number in handled:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def exit_status(outcome: Outcome) -> int:
    error = outcome.error
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, OSError) or (isinstance(error, ApiError) and error.status in (0, 401)):
        return 2
    return int(not outcome.ok)
