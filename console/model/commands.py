"""A command that olmconsole suggests.

It is always rendered with its source, because finding ids repeat across clusters.
"""

import shlex
from typing import Literal

from msgspec import Struct

from console.model import kinds
from console.model.events import SourceInfo, Timing
from console.model.kinds import Key
from console.model.text import one_line

_READ_ONLY = ("check", "tree", "list", "search", "explain", "timeline", "plan", "lock")
_WITH_DRY_RUN = ("fix", "upgrade", "approve", "set", "rollback", "uninstall", "dance", "install")
_KUBECTL_READS = ("get", "describe", "logs", "auth", "explain", "top")
_ASK_FOR_CONTEXT = ("--context CONTEXT",)


class Command(Struct, frozen=True):
    program: Literal["olmconsole", "kubectl"]
    arguments: tuple[str, ...]

    def render(self, source: SourceInfo) -> str:
        """Returns one line for a shell, which acts on that source whichever context is current."""
        words = [shlex.quote(one_line(argument)) for argument in self.arguments]
        flags = source.flags if self.program == "olmconsole" or source.type == "cluster" else ()
        if self.program == "olmconsole" and source.namespace and "-n" not in words:
            flags += shell_flags(("-n", source.namespace))
        if source.timing is not Timing.LIVE and source.type not in ("cluster", "demo"):
            words, flags = self._for_files(words, flags)
        end = words.index("--") if "--" in words else len(words)
        return " ".join((self.program, *words[:end], *flags, *words[end:]))

    def _for_files(self, words: list[str], flags: tuple[str, ...]) -> tuple[list[str], tuple[str, ...]]:
        """Files cannot be changed, so a command that writes becomes a dry run, or must be given a cluster."""
        name = self.arguments[0] if self.arguments else "tree"
        if self.program == "kubectl":  # The current context may not be the cluster that the files are from.
            return words, () if name in _KUBECTL_READS else _ASK_FOR_CONTEXT
        if name in _READ_ONLY:
            return words, flags
        if name in _WITH_DRY_RUN:
            return [word for word in words if word not in ("--dry-run", "--yes")], (*flags, "--dry-run")
        return words, _ASK_FOR_CONTEXT


def olmconsole(*arguments: str) -> Command:
    return Command("olmconsole", arguments)


def kubectl(*arguments: str) -> Command:
    return Command("kubectl", arguments)


def shell_flags(*pairs: tuple[str, str | None]) -> tuple[str, ...]:
    """Return the flags that have a value, quoted, for `SourceInfo.flags`."""
    return tuple(f"{flag} {shlex.quote(one_line(value))}" for flag, value in pairs if value)


def operator_arguments(key: Key) -> tuple[str, ...]:
    """Return the arguments that name a Subscription or a ClusterExtension to a command of ours."""
    return (f"clusterextension/{key.name}",) if key.kind == kinds.CLUSTER_EXTENSION else (key.name, "-n", key.namespace)
