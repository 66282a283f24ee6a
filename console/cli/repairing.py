"""What `fix`, `dance` and `runs` share: show the plan, ask, run it, and report how it ended."""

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
from console.model.clock import format_age
from console.model.errors import ApiError, CannotProceed
from console.model.text import one_line, printable
from console.remedies.engine.outcome import Outcome
from console.remedies.engine.proposal import Proposal, Verdict
from console.remedies.engine.repairs import Repairs
from console.remedies.engine.updates import Update
from console.remedies.wording.script import script
from console.reports.text_tree import branch_lines
from console.session.session import Session
from console.upgrades.preview_text import preview_lines
from console.upgrades.settings import NothingToDo

_COLOURS = dict(zip(Verdict, ("green", "yellow", "yellow", "red"), strict=True))
_REMINDER = 10.0  # Seconds between lines about one wait.


@contextmanager
def repair_session(options: Options, *, dry_run: bool) -> Iterator[Session]:
    if options.paths and not dry_run:
        raise CannotProceed("A file cannot be repaired.", "Add --dry-run to get the commands for the cluster's owner.")
    with loaded_session(options) as session:
        try:
            yield session
        except NothingToDo as nothing:
            _show_regardless([Text(one_line(f"{'# ' * dry_run}{nothing}"))])


def carry_out(proposal: Proposal, repairs: Repairs, *, dry_run: bool, yes: bool) -> int:
    """Returns the exit status."""
    if dry_run:
        click.echo(printable(script(proposal)), nl=False)
        return int(proposal.refused)
    _show_regardless(_proposal_lines(proposal))
    if proposal.plan is None or not proposal.runnable:
        why = "Refused." if proposal.refused else "Refused: --readonly lets no write be sent."
        _show_regardless([Text(f"{why} Nothing was changed.")])
        return 1
    if not yes and not _confirmed(proposal):
        click.echo("Not confirmed. Nothing was changed.")
        return 1
    with _hanging_up_interrupts():
        outcome = repairs.run(proposal).execute(ProgressLines(len(proposal.plan.steps)))
    _show_regardless(_outcome_lines(outcome))
    return _exit_status(outcome)


def _show_regardless(lines: Iterable[Text]) -> None:
    """A run goes on, and keeps its exit status, when `head` has left or the terminal is gone."""
    with suppress(OSError, CannotProceed):
        show(lines)


def _proposal_lines(proposal: Proposal) -> Iterator[Text]:
    if proposal.preview:
        yield from (*preview_lines(proposal.preview, proposal.source), Text())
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
    yield from (Text(f"  {line}") for line in outcome.state)
    if outcome.journal:
        yield Text(one_line(f"Run {outcome.journal.id}. The backup is {outcome.journal.backup}"))
    yield from (Text(f"  {command}") for command in outcome.commands)


def _exit_status(outcome: Outcome) -> int:
    error = outcome.error
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, OSError) or (isinstance(error, ApiError) and error.status in (0, 401)):
        return 2
    return int(not outcome.ok)
