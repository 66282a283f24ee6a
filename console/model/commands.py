"""A command that we suggest. A finding has one id on every cluster, so it is shown only with its source."""

import shlex
from typing import Literal

from msgspec import Struct

from console.model.events import SourceInfo
from console.model.text import one_line


class Command(Struct, frozen=True):
    program: Literal["olmconsole", "kubectl"]
    arguments: tuple[str, ...]

    def render(self, source: SourceInfo) -> str:
        """One line for a shell, which acts on that source whichever context is current."""
        words = [shlex.quote(one_line(argument)) for argument in self.arguments]
        flags = source.flags if self.program == "olmconsole" or source.type == "cluster" else ()
        if self.program == "olmconsole" and source.namespace and "-n" not in words:
            flags += shell_flags(("-n", source.namespace))
        end = words.index("--") if "--" in words else len(words)
        return " ".join((self.program, *words[:end], *flags, *words[end:]))


def olmconsole(*arguments: str) -> Command:
    return Command("olmconsole", arguments)


def kubectl(*arguments: str) -> Command:
    return Command("kubectl", arguments)


def shell_flags(*pairs: tuple[str, str | None]) -> tuple[str, ...]:
    """For `SourceInfo.flags`: those that have a value, quoted."""
    return tuple(f"{flag} {shlex.quote(one_line(value))}" for flag, value in pairs if value)
