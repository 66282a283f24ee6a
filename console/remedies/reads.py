"""What a plan is made from: consistent reads of a cluster or, for a file, what the file holds."""

from typing import TypeVar

from console.model import kinds, names
from console.model.cluster import Cluster
from console.model.csv import Csv
from console.model.errors import ApiError
from console.model.events import Covered, Read, change
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES, key_of, parse_record
from console.model.record import Record
from console.session.session import Session
from console.state.store import Store
from console.state.view import View

R = TypeVar("R", bound=Record)


class Reads:
    """Each object is read once, so that a record and its document agree."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._cluster: Cluster | None = session.source.cluster
        self._documents: dict[Key, Json | None] = {}
        self._lists: dict[tuple[str, str | None, str], list[Record]] = {}
        with session.reading() as view:
            self.now = view.now

    @property
    def live(self) -> bool:
        """If not, None and an empty list may only mean that something was not collected."""
        return self._cluster is not None

    def document(self, key: Key) -> Json | None:
        if key not in self._documents:
            self._documents[key] = self._cluster.get(key) if self._cluster else self._session.stored(key)
        return self._documents[key]

    def document_of(self, record: Record) -> Json:
        """Of a record that came from here."""
        return self._documents[record.key] or {}

    def get(self, type: type[R], key: Key) -> R | None:
        record = parse_record(self.document(key))
        return record if isinstance(record, type) else None

    def all(self, type: type[R], namespace: str | None = None, **labels: str) -> list[R]:
        """In order of key, with these labels. For CSVs, the originals alone."""
        terms = [f"{label}={value}" for label, value in labels.items()]
        selector = ",".join([*terms, f"!{names.COPIED_FROM}"] if type.KIND == kinds.CSV else terms)
        query = (type.KIND, namespace, selector)
        if query not in self._lists:
            self._lists[query] = self._list(type, namespace, selector)
        return [
            record
            for record in self._lists[query]
            if isinstance(record, type) and labels.items() <= record.meta.labels.items()
        ]

    def all_if_readable(self, type: type[R], namespace: str | None = None, **labels: str) -> list[R] | None:
        """None if the kind is forbidden, not served, or not wholly in the file."""
        if not self._cluster:
            with self._session.reading() as view:
                if view.status(type.KIND, namespace) is not Read.COMPLETE:
                    return None
        try:
            return self.all(type, namespace, **labels)
        except ApiError as error:
            if error.status in (0, 401):
                raise
            return None

    def copies(self, label: str) -> list[Csv]:
        """The copies of CSVs that carry this label, whatever its value."""
        if self._cluster is None:
            with self._session.reading() as view:
                stored = [copy for copies in view.copies().values() for copy in copies.values()]
            found = [self.get(Csv, copy.key) for copy in stored if label in copy.meta.labels]
        else:
            documents = {key_of(each): each for each in self._cluster.list(kinds.CSV, None, label)}
            self._documents = documents | self._documents
            found = [self.get(Csv, key) for key in documents]
        return sorted((each for each in found if each and each.is_copy), key=lambda copy: copy.key)

    def view(self, namespace: str | None, *types: type[Record]) -> View:
        """Fresh reads of these kinds, for the notions that checks and remedies share."""
        store = Store(now=self.now)
        for type in types:
            where = namespace if kinds.KINDS[type.KIND].namespaced else None
            whole = self.all_if_readable(type, where)
            for record in whole or ([] if self.live else self.all(type, where)):
                if added := change(self.now, "ADDED", self.document_of(record)):
                    store.apply(added)
            store.cover(Covered(self.now, type.KIND, where, Read.FAILED if whole is None else Read.COMPLETE))
        return View(store)

    def _list(self, type: type[Record], namespace: str | None, selector: str) -> list[Record]:
        if self._cluster is None:
            with self._session.reading() as view:
                stored = view.all(RECORD_TYPES[type.KIND], namespace)
            self._documents |= {record.key: self._session.stored(record.key) for record in stored}
            return stored
        records = []
        for document in self._cluster.list(type.KIND, namespace, selector):
            if listed := parse_record(document):
                first_read = self._documents.get(listed.key) or document
                self._documents[listed.key] = first_read
                record = listed if first_read is document else parse_record(first_read) or listed
                if not (isinstance(record, Csv) and record.is_copy):
                    records.append(record)
        return sorted(records, key=lambda record: record.key)
