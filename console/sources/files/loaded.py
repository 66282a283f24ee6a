"""The objects of one moment, gathered from any number of files."""

from difflib import get_close_matches
from typing import IO

from msgspec import structs

from console.model import kinds
from console.model.clock import format_time, latest
from console.model.errors import CannotProceed
from console.model.events import Change
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, OLM_GROUP, Key, known_kind
from console.model.record import Record
from console.sources.files.coverage import FileCoverage
from console.sources.files.documents import Documents, checked_change
from console.sources.files.text import InputText

_SAME_INCIDENT = 12 * 3600
# Objects that are not re-created in the course of one, so that their UIDs tell clusters apart.
_LASTING = (kinds.CLUSTER_VERSION, kinds.NAMESPACE, kinds.OLM_CONFIG, kinds.OPERATOR_GROUP, kinds.CRD)
_ONE_AT_A_TIME = "Reading them together would give false findings. Pass only one of them to --from."


class LoadedObjects:
    def __init__(self) -> None:
        self.changes: dict[Key, Change] = {}
        self._versions: dict[Key, int] = {}
        self.dumped = FileCoverage()
        self.gathered = FileCoverage()  # Kept apart: a must-gather's reach says nothing of a dump beside it.
        self.gathered.folders = set()
        self.notices: list[str] = []
        self.other_kinds: set[str] = set()
        self.is_must_gather = False
        self._ends: dict[float, str] = {}  # When each must-gather ended, and its `timestamp` file.
        self._origins: dict[Key, tuple[str, str]] = {}  # A UID, and the file that gave it.

    def add(self, document: Json) -> Change | None:
        """Of an object that appears twice, the newer stays."""
        change, fields = checked_change(0.0, "ADDED", document), Fields(document)
        if change is None:
            self._pass_over(fields)
            return None
        key, text = change.record.key, fields.at("metadata").text("resourceVersion")
        version = int(text) if text.isdecimal() and len(text) < 20 else 0
        if (held := self.changes.get(key)) is not None:
            if version and self._versions[key]:
                older = version < self._versions[key]
            else:
                older = (change.record.newest or 0) < (held.record.newest or 0)
            if older:
                return change
        self.changes[key], self._versions[key] = change, version
        return change

    def note_end(self, name: str, time: float | None) -> None:
        if time:
            self._ends[time] = name
            first, last = min(self._ends), max(self._ends)
            if last - first > _SAME_INCIDENT:
                both = " and ".join(f"{self._ends[end]} ({format_time(end)})" for end in (first, last))
                raise CannotProceed(f"These must-gathers are from different days: {both}.", _ONE_AT_A_TIME)

    def note_origin(self, name: str, record: Record) -> None:
        if record.uid and record.key.kind in _LASTING:
            uid, earlier = self._origins.setdefault(record.key, (record.uid, name))
            if uid != record.uid:
                raise CannotProceed(
                    f"These must-gathers seem to be from different clusters: {record.key} has one UID in {earlier}, "
                    f"and another in {name}.",
                    _ONE_AT_A_TIME,
                )

    def _pass_over(self, fields: Fields) -> None:
        kind, group = fields.text("kind"), fields.text("apiVersion").rpartition("/")[0]
        if known_kind(fields.text("apiVersion"), kind) and not fields.at("metadata").text("name"):
            self.notices.append(f"A {kind} with no metadata.name was left out.")
            self.dumped.damaged(kind, None, "one object has no name")
        elif group == OLM_GROUP and kind not in KINDS:
            meant = get_close_matches(kind.title(), KINDS, n=1)
            hint = f" Did you mean {meant[0]}?" if meant else ""
            self.notices.append(f"{fields.at('metadata').text('name')} was left out: OLM has no kind {kind}.{hint}")
            for name in meant:
                self.dumped.damaged(name, None, "one object has a misspelled kind")
        elif len(self.other_kinds) < 100:
            self.other_kinds.add(f"{kind}.{group}" if group else kind)

    def add_dump(self, name: str, stream: IO[bytes], *, alone: bool) -> bool:
        """Whether it holds anything from Kubernetes. `alone` is for a file that is a whole input."""
        text = InputText(stream)
        documents, first, held = Documents(text), None, set[str]()
        try:
            for number, document in enumerate(documents):
                if change := self.add(document):
                    held.add(change.record.key.kind)
                    self.dumped.note_some(change.record.key.kind)
                    if number:
                        self.dumped.note(document)
                    else:
                        first = document
        finally:
            self.notices += [f"{name} contains an error from kubectl: {line}" for line in text.errors]
        # One object, asked for by name, says nothing of its neighbours.
        if first and not (alone and documents.bare == 1 and not documents.lists):
            self.dumped.note(first)
        if documents.incomplete:
            self.notices.append(f"{name} is incomplete: {documents.incomplete}.")
            for kind in held:
                self.dumped.damaged(kind, None, f"{name} is incomplete")
        return bool(documents.bare or documents.lists)

    def dated(self) -> tuple[float, list[Change]]:
        """The moment at which it is judged, and its objects as of then."""
        time = latest(*self._ends, *(change.record.newest for change in self.changes.values())) or 0.0
        return time, [structs.replace(change, time=time) for change in self.changes.values()]
