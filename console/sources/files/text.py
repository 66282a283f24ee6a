"""A file's text, without what kubectl and the shell print around it."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from console.sources.files import limits
from console.sources.files.limits import UnreadableFile

_CHUNK = 64 * limits.KIB
_MOST_ERRORS = 20

# Only at the margin, where no value of a Kubernetes object can start.
_NOISE = re.compile(
    r"""\n(?:\ufeff|(?:
        (?P<error>Error\ from\ server\b|error:\ |Unable\ to\ connect\ to\ the\ server)
        | (?P<table>NAME(?:SPACE)?\ \ +[A-Z]{3})
        | (?P<described>API\ Version:\ \ |Annotations:\ \ )
        | Warning:\ | [IWE]\d{4}\ \d\d:\d\d:\d\d | No\ resources\ found | Flag\ --\S+\ has\ been\ deprecated
        | ``` | // | \#\  | (?:\$|%|PS\ [^\n>]*>|\[\S+@[^\n\]]*\][$\#]|\S+@[\w.-]+:\S*[$\#])\ (?:oc|kubectl|cat)\b
    )[^\n]*)""",
    re.VERBOSE,
)


class InputText:
    """Line numbers are those of the file: a line of noise is left empty."""

    def __init__(self, stream: IO[bytes]) -> None:
        buffered = io.BufferedReader(stream)  # type: ignore[type-var]
        encoding = json.detect_encoding(buffered.peek(4)[:4])
        self._stream = io.TextIOWrapper(buffered, encoding, errors="replace")
        self._at_margin = True
        self._since_object = 0
        self.length = 0
        self.has_hard_spaces = self.has_curly_quotes = False
        self.errors: list[str] = []  # kubectl's own, which say that the dump lacks something.
        self._ahead = ""
        while not self._ahead.strip() and (chunk := self._chunk()):
            self._ahead += chunk
        self.head = self._ahead.lstrip()

    def read(self, _size: int = 0) -> str:
        """The next piece, or nothing at the end."""
        ahead, self._ahead = self._ahead, ""
        return ahead or self._chunk()

    def lines(self) -> Iterator[str]:
        unfinished: list[str] = []
        while chunk := self.read():
            *whole, rest = chunk.split("\n")
            if whole:
                whole[0], unfinished = "".join((*unfinished, whole[0])), []
                self.object_ended()
                yield from whole
            unfinished.append(rest)
        yield "".join(unfinished)

    def object_ended(self) -> None:
        self._since_object = 0

    def _chunk(self) -> str:
        chunk = self._stream.read(_CHUNK) + self._stream.readline(_CHUNK)
        if not chunk:
            return ""
        if not self.length and "\0" in chunk[:512]:
            raise UnreadableFile("it is binary, and neither an archive nor YAML or JSON")
        self.length += len(chunk)
        self.has_hard_spaces |= ":\xa0" in chunk
        self.has_curly_quotes |= ": \u201c" in chunk or ": \u2018" in chunk
        self._since_object += len(chunk)
        if self._since_object > limits.OBJECT_BYTES:
            raise UnreadableFile(f"one object in it is past the size limit of {limits.size(limits.OBJECT_BYTES)}")
        margin, self._at_margin = "\n" if self._at_margin else " ", chunk.endswith("\n")
        return _NOISE.sub(self._blank, margin + chunk)[1:] or "\n"

    def _blank(self, noise: re.Match[str]) -> str:
        if noise["table"] or noise["described"]:
            what = "a table from `kubectl get`" if noise["table"] else "the output of `kubectl describe`"
            raise UnreadableFile(f"it contains {what}, which leaves out fields. Use `kubectl get ... -o yaml`")
        if noise["error"] and len(self.errors) < _MOST_ERRORS:
            self.errors.append(noise[0].strip()[:400])
        return "\n"
