"""JSON values one after another, and the items of a list one at a time."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from console.sources.files.limits import Malformed, TooDeep
from console.sources.files.text import InputText

_SPACE = re.compile(r"\s*")


def json_values(text: InputText, parse_float: Callable[[str], object] | None = None) -> Iterator[tuple[bool, object]]:
    """Each value, with whether it is an item. A list comes after its items, without them."""
    scanner = _Scanner(text, parse_float)
    while scanner.peek():
        if scanner.skip("---"):
            continue
        if scanner.peek() == "[":
            yield from _items(scanner)
            yield False, {"kind": "List", "items": []}
            continue
        document: dict[str, object] = {}
        for _ in scanner.members("{", "}"):
            if scanner.peek() != '"':
                raise scanner.invalid("expecting a name in double quotes")
            name = scanner.value()
            scanner.expect(":")
            if name == "items" and scanner.peek() == "[":
                document[name] = []
                yield from _items(scanner)
            else:
                document[name] = scanner.value()
        yield False, document


def _items(scanner: "_Scanner") -> Iterator[tuple[bool, object]]:
    return ((True, scanner.value()) for _ in scanner.members("[", "]"))


class _Scanner:
    def __init__(self, text: InputText, parse_float: Callable[[str], object] | None) -> None:
        self._text = text
        self._decoder = json.JSONDecoder(parse_float=parse_float, parse_constant=str)
        self._buffer = ""
        self._at = 0
        self._lines_dropped = 0

    def peek(self) -> str:
        """The next character that is not a space; nothing at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def skip(self, token: str) -> bool:
        found = bool(self.peek()) and self._buffer.startswith(token, self._at)
        self._at += len(token) * found
        return found

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise self.invalid(f"expecting '{token}'")

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops at each member of an object or array, for the caller to read it."""
        self.expect(opening)
        if not self.skip(closing):
            yield
            while not self.skip(closing):
                self.expect(",")
                yield

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                # A word such as `false` may straddle two pieces.
                unfinished = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 12
                ahead = error.pos - self._at
                if not (unfinished and self._read_more()):
                    self._at = len(self._buffer) if error.msg.startswith("Unterminated") else self._at + ahead
                    raise self.invalid(error.msg.lower().removesuffix(" at")) from None
            except RecursionError:
                raise TooDeep from None
            except ValueError:
                raise self.invalid("a number is too long") from None
            else:
                if end < len(self._buffer) or not self._read_more():
                    self._at = end
                    return value

    def invalid(self, problem: str) -> Malformed:
        line = self._lines_dropped + self._buffer.count("\n", 0, self._at) + 1
        if not self.peek():
            return Malformed(f"its JSON is cut off at line {line}")
        if self.peek() in "\u201c\u201d":
            problem = 'it has curly quotes. Replace them with straight ones (")'
        return Malformed(f"it is not valid JSON at line {line}: {problem}")

    def _read_more(self) -> bool:
        """At least double what is in hand, so that a long value is not decoded many times over."""
        kept, pieces, added = self._buffer[self._at :], [], 0
        while added <= len(kept) and (piece := self._text.read()):
            pieces.append(piece)
            added += len(piece)
        if added:
            self._lines_dropped += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = "".join((kept, *pieces)), 0
        return bool(added)
