"""What all the commands that write share: show the plan, ask, run it, and report how it ended."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import click
from rich.text import Text

from console.cli.main import INTERRUPTED
from console.cli.options import Options
from console.cli.terminal import show
from console.cli.wiring import loaded_session
from console.engine.outcome import Outcome
from console.engine.proposal import Proposal, Verdict
from console.engine.refusal import NothingToDo
from console.engine.updates import Update
from console.model.clock import format_age
from console.model.commands import olmconsole
from console.model.errors import ApiError, CannotProceed
from console.model.text import one_line, printable
from console.operations.operations import Operations
from console.reports.preview_text import preview_lines
from console.reports.script import RISK_NOT_ACCEPTED, script
from console.reports.text_tree import branch_lines
from console.session.session import Session

_COLOURS = dict(zip(Verdict, ("green", "yellow", "yellow", "red"), strict=True))
_REMINDER = 10.0  # Seconds between lines about one wait.


@contextmanager
def repair_session(options: Options) -> Iterator[Session]:
    if options.paths and not options.dry_run:
        raise CannotProceed("A file cannot be repaired.", "Add --dry-run to get the commands for the cluster's owner.")
    if options.catalogs and not options.dry_run:
        raise click.UsageError("--catalog is for --dry-run: a real run goes by the cluster's own catalogs.")
    with loaded_session(options) as session:
        try:
            yield session
        except NothingToDo as nothing:
            _show_regardless([Text(one_line(f"# {nothing}" if options.dry_run else str(nothing)))])


def carry_out(proposal: Proposal, operations: Operations, options: Options) -> int:
    """Run it, and each plan that follows it towards its goal. Returns the exit status."""
    if options.dry_run:
        click.echo(printable(script(proposal)), nl=False)
        return int(proposal.refused)
    while True:
        _show_regardless(_proposal_lines(proposal))
        if (why_not := _why_not(proposal, options)) or proposal.plan is None:
            _show_regardless(_not_run(why_not, proposal))
            return 1
        with _hanging_up_interrupts():
            outcome = operations.run(proposal).execute(ProgressLines(len(proposal.plan.steps)))
        _show_regardless(_outcome_lines(outcome))
        if outcome.following is None:
            return _exit_status(outcome)
        proposal = outcome.following


def _why_not(proposal: Proposal, options: Options) -> str:
    """Empty once it is confirmed."""
    if proposal.refused:
        return "Refused."
    if not proposal.writable:
        return "Refused: --readonly lets no write be sent."
    if options.yes and proposal.risks and not options.accept_data_loss:
        return f"Refused: {RISK_NOT_ACCEPTED}"
    return "" if options.yes or _confirmed(proposal) else "Not confirmed."


def _not_run(why: str, proposal: Proposal) -> Iterator[Text]:
    if not ((journal := proposal.journal) and journal.verified_plans and journal.unfinished):
        yield Text(f"{why} Nothing was changed.")
        return
    yield Text(f"{why} The run stops here, and what its earlier plans did stays. To go on:")
    yield Text(f"  {olmconsole('runs', 'resume', journal.id).render(proposal.source)}")


def _show_regardless(lines: Iterable[Text]) -> None:
    """A run goes on, and keeps its exit status, when `head` has left or the terminal is gone."""
    with suppress(OSError, CannotProceed):
        show(lines)


def _proposal_lines(proposal: Proposal) -> Iterator[Text]:
    if proposal.preview:
        yield from (*preview_lines(proposal.preview, proposal.source, every_change=False), Text())
    yield Text(one_line(f"{proposal.title}, on cluster {proposal.cluster}"), "bold")
    plan = proposal.plan
    if plan:
        yield Text(printable(plan.summary))
    for result in proposal.results:
        words = one_line(f"{result.text} {result.instead}")
        yield Text.assemble("  ", (result.verdict.symbol, _COLOURS[result.verdict]), " ", words)
    if plan is None or proposal.refused:
        return
    for number, step in enumerate(plan.steps, 1):
        if proposal.is_done(number):
            yield Text(f"{number:3}. Done: {step.headline()}.", "dim")
        else:
            yield Text.assemble(f"{number:3}. {step.headline()}. ", (step.reason(), "dim"))
    yield from (Text(f"Irreversible: {one_line(lost)}") for lost in proposal.irreversible)


def _confirmed(proposal: Proposal) -> bool:
    if not sys.stdin.isatty():
        raise CannotProceed("Nothing was changed: without a terminal, a write needs --yes.", "--dry-run shows more.")
    cluster, name = one_line(proposal.cluster), proposal.name_to_type
    if not all(click.confirm(one_line(question), err=True) for question in proposal.questions):
        return False
    if not name:
        return click.confirm(f"Change cluster {cluster}?", err=True)
    prompt = f"This deletes from cluster {cluster}. Type {one_line(name)} to go on"
    return bool(click.prompt(prompt, default="", show_default=False, err=True).strip() == name)


@contextmanager
def _hanging_up_interrupts() -> Iterator[None]:
    """A closed SSH session or a `kill` stops a run as Ctrl-C does, with its ending in the journal."""
    signals = (signal.SIGTERM, signal.SIGHUP) if threading.current_thread() is threading.main_thread() else ()
    heeded = [number for number in signals if signal.getsignal(number) is signal.SIG_DFL]
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


class ProgressLines:
    def __init__(self, steps: int) -> None:
        self._steps = steps
        self._reminded = 2.0

    def __call__(self, update: Update) -> None:
        place = f"[{update.step}/{self._steps}] " if 0 < update.step <= self._steps else ""
        if update.state == "waiting" and update.waited >= self._reminded:
            self._reminded = update.waited + _REMINDER
            self._say(f"{place}{update.text} ({format_age(update.waited)} of at most {format_age(update.timeout)})")
        elif update.state in ("done", "skipped"):
            self._say(f"{place}{'✔' if update.state == 'done' else 'Not needed:'} {update.text}")
        elif update.state == "running":
            self._reminded = 2.0
            if update.done and update.done % 50 == 0:
                self._say(f"{place}{update.done:,} of {update.total:,}")

    def _say(self, line: str) -> None:
        with suppress(OSError):
            click.echo(one_line(line), err=True)


def _outcome_lines(outcome: Outcome) -> Iterator[Text]:
    for title, trees in (("Before", outcome.before), ("After", outcome.after)):
        if outcome.before != outcome.after and trees:
            yield Text(f"{title}:", "bold")
            yield from branch_lines(trees)
    word = outcome.ending.label.capitalize()
    yield Text.assemble((f"{word}: ", "bold green" if outcome.ok else "bold red"), one_line(outcome.message))
    yield from (Text(f"  {one_line(line)}") for line in outcome.state)
    if outcome.following:
        yield Text()
    elif outcome.journal:
        yield Text(one_line(f"Run {outcome.journal.id}. The backup is {outcome.journal.backup}"))
    yield from (Text(f"  {command}") for command in outcome.commands)


def _exit_status(outcome: Outcome) -> int:
    error = outcome.error
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, OSError) or (isinstance(error, ApiError) and error.status in (0, 401)):
        return 2
    return int(not outcome.ok)
