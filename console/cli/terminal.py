"""Results go to standard output; progress and warnings to standard error."""

import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Self

import click

from console.model.text import one_line

if TYPE_CHECKING:
    from rich.status import Status
    from rich.text import Text

    from console.reports.lines import Line
    from console.session.session import Session


def show(lines: "str | Iterable[Text]") -> None:
    if isinstance(lines, str):
        click.echo(lines, nl=False)
        return
    from rich.console import Console

    # Lines are left whole, so that they can be searched and pasted.
    console = Console(soft_wrap=True)
    for line in lines:
        console.print(line)


def show_lines(lines: "Iterable[Line]") -> None:
    """Print the lines, wrapped on a terminal and whole anywhere else."""
    from rich.text import Text

    from console.reports.lines import Tone

    styles = {
        Tone.HEADING: "bold",
        Tone.MUTED: "dim",
        Tone.GOOD: "green",
        Tone.WARNING: "yellow",
        Tone.QUESTION: "bold cyan",
        Tone.ERROR: "red",
    }
    width = terminal_width()
    show(Text(line.wrapped(width) if width else line.plain, styles.get(line.tone, "")) for line in lines)


def terminal_width() -> int | None:
    """Return None if the output goes to a file or a pipe."""
    return shutil.get_terminal_size().columns if stdout_is_terminal() else None


def stdout_is_terminal() -> bool:
    return sys.stdout.isatty()


def warn(words: str) -> None:
    click.echo(f"warning: {one_line(words)}", err=True)


class StatusLine:
    """Says what a command is waiting for, in a line on standard error that is redrawn and then erased."""

    def __init__(self, text: str) -> None:
        self._status: Status | None = None
        # The clusters of a fleet are read in other threads, and share the main thread's line.
        if sys.stderr.isatty() and threading.current_thread() is threading.main_thread():
            from rich.console import Console

            self._status = Console(stderr=True).status("")
        self.update(text)

    @property
    def visible(self) -> bool:
        return self._status is not None

    def update(self, text: str) -> None:
        if self._status:
            from rich.text import Text

            with suppress(OSError):
                self._status.update(Text(one_line(text)))

    def log(self, text: str) -> None:
        """Print a line that stays. A run must continue even if the terminal has gone."""
        with suppress(OSError):
            if self._status:
                self._status.console.out(one_line(text), highlight=False)
            else:
                click.echo(one_line(text), err=True)

    def __enter__(self) -> Self:
        if self._status:
            with suppress(OSError):
                self._status.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._status:
            with suppress(OSError):
                self._status.stop()


@contextmanager
def progress(session: "Session") -> Iterator[None]:
    """Show what the session is loading."""
    from console.model.events import Event, Progress

    with StatusLine("Reading the operators") as status:

        def update(event: Event, _: object) -> None:
            if isinstance(event, Progress):
                status.update(event.text + (f" {event.done}/{event.total}" if event.total else ""))

        if status.visible:
            session.observe(update)
        yield


@contextmanager
def until_stopped() -> Iterator[None]:
    """Treat Ctrl-C and SIGTERM as the normal end of a command that runs until it is stopped."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)
