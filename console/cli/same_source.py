"""Adds the source to commands that are still suggested as text, not as a `Command`."""

import re

from console.model.commands import olmconsole
from console.model.events import SourceInfo

_SUGGESTION = re.compile(r"olmconsole ((?:fix|runs resume|runs undo) [a-z0-9-]+)(?![a-z0-9-]| --)")


def pinned(words: str, source: SourceInfo) -> str:
    return _SUGGESTION.sub(lambda command: olmconsole(*command[1].split()).render(source), words)
