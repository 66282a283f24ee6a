"""Results go to standard output; progress and warnings to standard error."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

from console.model.text import one_line

if TYPE_CHECKING:
    from rich.text import Text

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


def warn(words: str) -> None:
    click.echo(f"warning: {one_line(words)}", err=True)


@contextmanager
def progress(session: "Session") -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    from console.model.events import Event, Progress

    with Console(stderr=True).status("Reading") as status:

        def update(event: Event, _: object) -> None:
            if isinstance(event, Progress):
                status.update(Text(one_line(event.text) + (f" {event.done}/{event.total}" if event.total else "")))

        session.observe(update)
        yield


@contextmanager
def until_stopped() -> Iterator[None]:
    """For a command that runs until told: Ctrl-C and SIGTERM are its normal end."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)
