"""Styled lines of text that the command line, a script's comments and the console can each draw."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from textwrap import TextWrapper
from typing import NamedTuple

from console.model.text import one_line

_COMMAND = re.compile(r"(^|: )(kubectl|olmconsole) ")


class Tone(Enum):
    HEADING = auto()
    PLAIN = auto()
    MUTED = auto()
    GOOD = auto()
    WARNING = auto()
    QUESTION = auto()
    ERROR = auto()


class Line(NamedTuple):
    text: str = ""
    tone: Tone = Tone.PLAIN
    mark: str = ""  # A symbol or a number before the text.
    indent: int = 0  # In levels of two spaces.

    @property
    def prefix(self) -> str:
        return "  " * self.indent + (f"{self.mark} " if self.mark else "")

    @property
    def plain(self) -> str:
        """The whole line without colour. It is safe to print."""
        return self.prefix + one_line(self.text)

    def wrapped(self, width: int) -> str:
        """Return the line wrapped between words, with a hanging indent. A command stays whole, so it can be copied."""
        if len(self.plain) <= width or _COMMAND.search(self.text):
            return self.plain
        wrapper = TextWrapper(
            width, self.prefix, " " * len(self.prefix), break_long_words=False, break_on_hyphens=False
        )
        return wrapper.fill(one_line(self.text))


def section(title: str, lines: Iterable[Line]) -> Iterator[Line]:
    """Yield the lines indented below a heading, or nothing if there are no lines."""
    if body := [line._replace(indent=line.indent + 1) for line in lines]:
        yield Line(title, Tone.HEADING)
        yield from body
