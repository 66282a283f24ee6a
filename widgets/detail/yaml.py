"""The YAML tab."""

import re

from textual.app import ComposeResult
from textual.content import Content

from console.engine.documents import to_yaml
from console.model.abridge import is_abridged
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.session.session import Session
from widgets.background import LatestJob
from widgets.detail.tab import Tab
from widgets.formatting import FAINT, INFO, MUTED, text
from widgets.pager import Pager
from widgets.selection import Selection

_FIELD = re.compile(r"(\s*(?:- )*)([\w./-]+:)(?= |$)")


class YamlTab(Tab):
    TITLE = "YAML"
    HINTS = (("/", "search"),)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pager = Pager()
        self._key: Key | None = None
        self._read: tuple[Key, Json | None] | None = None
        self._source = ""
        self._readings = LatestJob(self, self._show)

    def compose(self) -> ComposeResult:
        yield self._pager

    def follow(self, selection: Selection) -> None:
        if (key := selection.key) != self._key or key is None:
            self._key, self._read = key, None
            self._show((key, f"# Reading {key}…" if key else "# Select an object to see its YAML."))
            self._pager.scroll_to_line(0)
        if key:
            last = self._read
            self._readings.request(lambda: self._reading(key, last))

    def to_copy(self) -> tuple[str, str]:
        return "the YAML", self._source

    def _reading(self, key: Key, last: tuple[Key, Json | None] | None) -> tuple[Key, str] | None:
        """Return the object's YAML, or None if it has not changed, because reading it may cost a request."""
        stored = self._session.stored(key)
        if (key, stored) == last == self._read:
            return None
        if key == self._key:
            self._read = (key, stored)
        return key, self._yaml(key, stored)

    def _yaml(self, key: Key, stored: Json | None) -> str:
        note = ""
        try:
            document = self._session.document(key)
        except CannotProceed as error:
            document, note = (
                stored,
                f"# Some fields are missing. Could not read the full object: {' '.join(error.message.split())}\n",
            )
        if document is None:
            return f"# {key} does not exist, or could not be read."
        record = parse_record(document)
        if record and is_abridged(record) and self._session.source.cluster is None:
            note = "# Some fields are missing: olmconsole keeps only these fields for this kind of object.\n"
        metadata = {
            name: value for name, value in Fields(document).at("metadata").raw.items() if name != "managedFields"
        }
        return note + to_yaml(document | {"metadata": metadata})

    def _show(self, reading: tuple[Key | None, str] | None) -> None:
        if reading and reading[0] == self._key:
            self._source = reading[1]
            self._pager.show(self._source.rstrip("\n").split("\n"), _paint)


def _paint(line: str) -> Content:
    if field := _FIELD.match(line):
        return text(line).stylize(FAINT, 0, field.end(1)).stylize(INFO, field.start(2), field.end(2))
    return text(line, MUTED if line.startswith("#") else "")
