"""Reports the progress of planning and of a run on standard error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from textwrap import shorten

from console.cli.terminal import StatusLine
from console.engine.steps import Step
from console.engine.updates import OnUpdate, Update
from console.model.clock import format_age

_PLANNING = "Reading the cluster and checking the plan"
_FIRST_REMINDER = 2.0  # A shorter wait gets no line in a log.
_REMINDER, _VERBOSE_REMINDER = 60.0, 10.0
_BULK_REMINDER = 50
_LONGEST_WAIT = 200  # A wait can quote a whole message from the resolver.


@contextmanager
def run_progress(steps: Sequence[Step] = (), *, verbose: bool = False) -> Iterator[OnUpdate]:
    """Yield the callback for a run of these steps or, without steps, for making a plan."""
    with StatusLine(_PLANNING) as status:
        yield _RunReporter(status, steps, verbose)


class _RunReporter:
    """Every write gets a line. A wait is a live status on a terminal, and an occasional line in a log."""

    def __init__(self, status: StatusLine, steps: Sequence[Step], verbose: bool) -> None:
        self._status = status
        self._steps = steps
        self._verbose = verbose
        self._waited = 0.0
        self._remind_at = _FIRST_REMINDER

    def __call__(self, update: Update) -> None:
        step = self._steps[update.step - 1] if 0 < update.step <= len(self._steps) else None
        place = f"[{update.step}/{len(self._steps)}] " if step else ""
        if update.state != "waiting" or update.waited < self._waited:
            self._remind_at = _FIRST_REMINDER
        self._waited = update.waited
        if update.state == "waiting":
            self._waiting(f"{place}{update.text}", update)
        elif update.state == "running":
            self._status.update(f"{place}{update.text}")
            if update.done and update.done % _BULK_REMINDER == 0:
                self._status.log(f"{place}{update.done:,} of {update.total:,} objects done")
        elif update.state in ("done", "skipped"):
            self._status.update(_PLANNING)
            if self._verbose or (step and step.WRITES and update.state == "done"):
                self._status.log(f"{place}{'✔' if update.state == 'done' else 'Not needed:'} {update.text}")

    def _waiting(self, text: str, update: Update) -> None:
        text = text if self._verbose else shorten(text, _LONGEST_WAIT, placeholder=" …")
        text = f"{text} [{format_age(update.waited)}, timeout {format_age(update.timeout)}]"
        self._status.update(text)
        if update.waited >= self._remind_at and (self._verbose or not self._status.visible):
            self._remind_at = update.waited + (_VERBOSE_REMINDER if self._verbose else _REMINDER)
            self._status.log(text)
