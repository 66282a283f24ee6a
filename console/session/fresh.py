"""The View that plans are made from: consistent reads of a cluster or, for a file, what the file holds."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple, Self, cast

from console.analysis.resolver_input import namespace_state
from console.model import kinds, names
from console.model.errors import ApiError, Unreadable
from console.model.events import Read
from console.model.fields import Json
from console.model.kinds import Key, is_placed
from console.model.parsing import RECORD_TYPES, parse_record
from console.model.record import Record
from console.olm.forecast import Forecast
from console.session.forecasts import forecasts
from console.session.session import Session
from console.state.indexes import BY_ORIGINAL, COPY, Index, indexed_kind
from console.state.store import Store
from console.state.view import Arguments, R, T, V, View


class _ReadResult(NamedTuple):
    documents: list[Json]
    status: Read = Read.COMPLETE
    detail: str = ""


class FreshView(View):
    """None and an empty list prove absence: what is forbidden or was not collected raises Unreadable.

    Any other failure, such as a 429 or a 503, raises ApiError, and no caller can choose to tolerate that.
    Each object is read once, so that a record and its document agree. There is no history.
    """

    def __init__(self, session: Session) -> None:
        with session.reading() as view:
            super().__init__(Store(now=view.now))
            self.timing = view.timing
        self.session = session
        self._cluster = session.source.cluster
        self.dynamic = session.source.dynamic  # For the kinds that have no record.
        self.catalogs = session.catalog_reads()
        self.live = self._cluster is not None
        self._results: dict[tuple[object, ...], Any] = {}
        self.assumed: Mapping[Key, Json | None] = {}  # In place of what the cluster has. None for no object.
        self._tolerated: tuple[Read, ...] = ()
        self._objects: dict[Key, _ReadResult] = {}
        self._lists: dict[tuple[str, str | None, str], tuple[list[Record], _ReadResult]] = {}

    @property
    def strict(self) -> Self:
        """Return a view of the same reads that raises Unreadable for anything that was not read."""
        return self._tolerating()

    @property
    def as_collected(self) -> Self:
        """Return a view of the same reads in which what a file lacks is empty. On a cluster it is still strict."""
        return self._tolerating(Read.NOT_COLLECTED)

    @property
    def partial(self) -> Self:
        """Return a view of the same reads in which anything unreadable is empty, as it is for a check."""
        return self._tolerating(Read.NOT_COLLECTED, Read.FORBIDDEN)

    def assuming(self, documents: Mapping[Key, Json | None]) -> Self:
        """Return a view of the cluster as it would be with these objects."""
        view = copy(self)
        view.assumed, view._results = {**self.assumed, **documents}, {}
        return view

    def document(self, key: Key) -> Json | None:
        response = self._get(key)
        self._require(response, str(key))
        return next(iter(response.documents), None)

    def document_of(self, record: Record) -> Json:
        """Return the document of a record that this view returned."""
        return self.assumed.get(record.key) or self._objects[record.key].documents[0]

    def find(self, key: Key) -> Record | None:
        if key.kind == Forecast.KIND:
            return next((found for found in self.once(_forecasts_in, key.namespace) if found.key == key), None)
        return parse_record(self.document(key))

    def absent(self, key: Key) -> bool:
        return is_placed(key) and self._get(key) == _ReadResult([])

    def all(self, type: type[R], namespace: str | None = None, **labels: str) -> list[R]:
        """Return the records with these labels, sorted by key. For CSVs, only the originals."""
        records = self._listed(type.KIND, namespace, _selector(type.KIND, labels))
        originals = (record for record in records if indexed_kind(record) != COPY)
        return [found for found in originals if isinstance(found, type) and labels.items() <= found.meta.labels.items()]

    def all_if_readable(self, type: type[R], namespace: str | None = None, **labels: str) -> list[R] | None:
        """Return the records, or None if the kind is forbidden or incomplete in the file."""
        _, response = self._list(type.KIND, namespace, _selector(type.KIND, labels))
        return self.all(type, namespace, **labels) if response.status is Read.COMPLETE else None

    def owned_by(self, type: type[R], owner: Key) -> list[R]:
        records = self.all(type, owner.namespace or None)
        return [record for record in records if any(found.known and found.key == owner for found in record.meta.owners)]

    def lookup(self, index: Index[R, V], value: V, namespace: str = "") -> list[R]:
        found = (record for record in self._indexed(index, namespace or None) if value in index.values_of(record))
        return sorted(found, key=index.order)

    def keys(self, index: Index[R, V], value: V) -> list[Key]:
        return [record.key for record in self.lookup(index, value)]

    def values(self, index: Index[R, V]) -> frozenset[V]:
        return frozenset(value for record in self._indexed(index, None) for value in index.values_of(record))

    def compute(self, function: Callable[[View, *Arguments], T], *arguments: *Arguments) -> T:
        return function(self, *arguments)

    def once(self, function: Callable[["FreshView", *Arguments], T], *arguments: *Arguments) -> T:
        """Compute an expensive result once, for a planner and the guards in its pre-flight to share."""
        if (name := (function, *arguments)) not in self._results:
            self._results[name] = function(self.strict, *arguments)
        return cast(T, self._results[name])

    def prefetch(self, kind: str, selector: str) -> None:
        """Read the objects with one list instead of many gets. If listing is forbidden, each get is still tried."""
        self._list(kind, None, selector)

    def status(self, kind: str, namespace: str | None = None) -> Read:
        return self._list(kind, namespace, _selector(kind, {}))[1].status

    def is_complete(self, kind: str, namespace: str | None = None) -> bool:
        return self.status(kind, namespace) is Read.COMPLETE

    def _indexed(self, index: Index[R, V], namespace: str | None) -> Iterator[R]:
        for kind in index.kinds:
            query = (kinds.CSV, namespace, "") if kind == COPY else (kind, namespace, _selector(kind, {}))
            yield from (cast(R, record) for record in self._listed(*query) if indexed_kind(record) == kind)

    def _listed(self, kind: str, namespace: str | None, selector: str) -> list[Record]:
        records, response = self._list(kind, namespace, selector)
        self._require(response, f"The {kinds.KINDS[kind].plural} in {namespace or 'all namespaces'}")
        if not self.assumed:
            return records
        assumed = (
            found for key, found in self.assumed.items() if key.kind == kind and namespace in (None, key.namespace)
        )
        kept = (record for record in records if record.key not in self.assumed)
        return sorted((*kept, *filter(None, map(parse_record, assumed))), key=lambda record: record.key)

    def _tolerating(self, *statuses: Read) -> Self:
        view = copy(self)
        view._tolerated = statuses
        return view

    def _require(self, response: _ReadResult, what: str) -> None:
        if response.status in (Read.COMPLETE, *self._tolerated):
            return
        if self.live:
            raise Unreadable(
                f"You do not have permission to read an object that this change depends on: {response.detail}",
                "Ask a cluster administrator for that permission.",
            )
        raise Unreadable(
            f"{what}: not in this input.", "Add that to the input, or run this command against the cluster."
        )

    def _get(self, key: Key) -> _ReadResult:
        if key in self.assumed:
            return _ReadResult(list(filter(None, [self.assumed[key]])))
        if key.kind == kinds.PACKAGE_MANIFEST:  # Its key is not its name, which several catalogs may share.
            listed = self._list(key.kind, key.namespace, "")[1]
            return self._objects.get(key) or listed._replace(documents=[])
        if key not in self._objects:
            if cluster := self._cluster:
                self._objects[key] = _request(key.kind, lambda: [found] if (found := cluster.get(key)) else [])
            elif document := self.session.stored(key):
                self._objects[key] = _ReadResult([document])
            else:
                self._objects[key] = _ReadResult([], self._collected(key.kind, key.namespace))
        return self._objects[key]

    def _list(self, kind: str, namespace: str | None, selector: str) -> tuple[list[Record], _ReadResult]:
        if (query := (kind, namespace, selector)) not in self._lists:
            cluster = self._cluster
            response = _request(kind, lambda: cluster.list(*query)) if cluster else self._stored(kind, namespace)
            records = filter(None, map(self._as_first_read, response.documents))
            self._lists[query] = sorted(records, key=lambda record: record.key), response
        return self._lists[query]

    def _as_first_read(self, document: Json) -> Record | None:
        record = parse_record(document)
        if record and (first := self._objects.get(record.key)) and first.documents:
            return parse_record(first.documents[0])
        if record:
            self._objects[record.key] = _ReadResult([document])
        return record

    def _stored(self, kind: str, namespace: str | None) -> _ReadResult:
        with self.session.reading() as view:
            keys = [record.key for record in view.all(RECORD_TYPES[kind], namespace)]
            if kind == kinds.CSV and namespace is None:
                keys += (key for original in view.values(BY_ORIGINAL) for key in view.keys(BY_ORIGINAL, original))
        return _ReadResult(list(filter(None, map(self.session.stored, keys))), self._collected(kind, namespace))

    def _collected(self, kind: str, namespace: str | None) -> Read:
        with self.session.reading() as view:
            return Read.COMPLETE if view.is_complete(kind, namespace) else Read.NOT_COLLECTED


def _forecasts_in(view: FreshView, namespace: str) -> list[Forecast]:
    return forecasts(namespace_state(view.partial, namespace), view.catalogs)


def _selector(kind: str, labels: Mapping[str, str]) -> str:
    terms = [f"{label}={value}" for label, value in labels.items()]
    return ",".join([*terms, f"!{names.COPIED_FROM}"] if kind == kinds.CSV else terms)


def _request(kind: str, send: Callable[[], list[Json]]) -> _ReadResult:
    try:
        return _ReadResult(send())
    except ApiError as error:
        # The packages API is often down or not installed just when a repair is needed. Its callers ask the user.
        if error.status == 403 or (kind == kinds.PACKAGE_MANIFEST and error.status in (404, 503)):
            return _ReadResult([], Read.FORBIDDEN, error.message)
        if error.status == 404:
            return _ReadResult([])
        raise
