"""Patterns for messages. They read like the format strings that produce the messages.

`{name}` captures one word. `{name*}` captures any text, up to what follows it or to the end of the line. ` ... `
skips any text. All else is literal, and case does not matter. Matching takes time linear in the message.
"""

import re
from collections.abc import Iterable
from functools import cache

_PLACEHOLDER = re.compile(r"\{(\w+)(\*?)\}")
_GAP = " ... "
_NOT_IN_WORD = r"\s\"'`,;()\[\]{}"
_WORD = rf"[^{_NOT_IN_WORD}]{{0,319}}[^{_NOT_IN_WORD}:.]"


class Message:
    """A line of text to match patterns against."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._lowered = text.lower()

    def match(self, patterns: Iterable[str]) -> dict[str, str] | None:
        """Return what the first matching pattern captures, or None if none matches."""
        for pattern in patterns:
            # Few patterns pass this test, so few are ever compiled.
            if all(literal in self._lowered for literal in _literals(pattern)):
                values = self._captures(pattern)
                if values is not None:
                    return values
        return None

    def _captures(self, pattern: str) -> dict[str, str] | None:
        values: dict[str, str] = {}
        position = 0
        for segment in pattern.split(_GAP):
            found = _compiled(segment).search(self.text, position)
            if found is None:
                return None
            values |= found.groupdict()
            position = found.end()
        return values


@cache
def _literals(pattern: str) -> list[str]:
    return _PLACEHOLDER.sub(_GAP, pattern).lower().split(_GAP)


@cache
def _compiled(segment: str) -> re.Pattern[str]:
    first, *rest = _PLACEHOLDER.split(segment)
    start = r"(?<![\w-])" if first[:1].isalnum() else "" if first else rf"(?<![^{_NOT_IN_WORD}])"
    parts = [start, re.escape(first)]
    for name, any_text, literal in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        value = (".{1,600}?" if literal else ".+") if any_text else _WORD
        parts.append(f"(?P<{name}>{value}){re.escape(literal)}")
    end = r"(?![\w-])" if segment[-1].isalnum() else ""
    return re.compile("".join(parts) + end, re.IGNORECASE)
