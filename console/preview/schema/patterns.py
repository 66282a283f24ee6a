"""A schema's `pattern`. Go reads RE2's syntax, and RE2 never backtracks, so no pattern can hang a preview."""

import re
from functools import lru_cache
from typing import Any

import re2

# Go refuses these. The C++ library reads the first as any byte, and the second as plain text.
_NOT_AS_IN_GO = re.compile(r"\\C|\{(?:\d*,)?\d{9}")
_LONGEST_PATTERN = 20_000
_MOST_WORK = 100_000_000  # At worst, each instruction of the compiled pattern runs for each character.


def matches(pattern: str, text: str) -> bool | None:
    """Whether Go finds the pattern in the text. None if that is not known."""
    compiled = _compiled(pattern)
    if compiled is None or compiled.programsize * len(text) > _MOST_WORK:
        return None
    if r"\B" in pattern and not text.isascii():  # The C++ library also finds it inside a character.
        return None
    return compiled.search(text.encode(errors="replace")) is not None


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> Any:
    if len(pattern) > _LONGEST_PATTERN or _NOT_AS_IN_GO.search(pattern):
        return None
    options = re2.Options()
    options.log_errors = False  # It would write to standard error, over the screen.
    options.never_capture = True
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error:
        return None
