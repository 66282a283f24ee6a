"""The objects of one cluster at one moment, with their indexes."""

from collections import Counter
from typing import TypeVar

import msgspec

from console.model.csv import Csv
from console.model.events import Change, Covered
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Record
from console.state.coverage import Coverage
from console.state.history import History

# Copies are shelved apart from originals, so that a storm among thousands of them disturbs few checks.
COPY = "Copy"

Outer = TypeVar("Outer")
Inner = TypeVar("Inner")
Item = TypeVar("Item")


def shelf_of(record: Record) -> str:
    return COPY if isinstance(record, Csv) and record.is_copy else record.key.kind


class Store:
    """Only the pipeline writes to it. Everything else reads through a View."""

    def __init__(self) -> None:
        self.coverage = Coverage()
        self.history = History()
        self.records: dict[Key, Record] = {}
        self.bodies: dict[Key, bytes] = {}
        self.shelves: dict[str, dict[str, dict[str, Record]]] = {}  # By shelf, namespace and name.
        self.copies: dict[Key, dict[str, Csv]] = {}  # By original and namespace.
        self.dependents: dict[Key, dict[Key, Record]] = {}  # By the owner that they name.
        self.versions: Counter[str] = Counter()  # Rises whenever a shelf or its coverage changes.

    def apply(self, change: Change) -> None:
        record = change.record
        before = self.records.get(record.key)
        replaced = bool(before and before.uid and record.uid and before.uid != record.uid)
        if change.type == "DELETED":
            if replaced:
                return  # A late word on an earlier incarnation.
            self._remove(before)
            self.history.note_departure(change.time, record)
            self.versions[shelf_of(record)] += 1
            return
        if before != record:
            self._remove(before)
            self._insert(record)
            if before and not replaced:
                self.history.note_change(change.time, before, record)
            else:
                if before:
                    self.history.note_departure(change.time, before)
                self.history.note_arrival(change.time, record)
        self.bodies[record.key] = change.body

    def cover(self, covered: Covered) -> None:
        self.coverage.apply(covered)
        self.versions[covered.kind] += 1

    def document(self, key: Key) -> Json | None:
        body = self.bodies.get(key)
        return None if body is None else msgspec.json.decode(body, type=Json)

    def _insert(self, record: Record) -> None:
        key, shelf = record.key, shelf_of(record)
        self.records[key] = record
        self.shelves.setdefault(shelf, {}).setdefault(key.namespace, {})[key.name] = record
        if isinstance(record, Csv) and record.is_copy:
            self.copies.setdefault(record.original_key, {})[key.namespace] = record
        for owner in record.meta.owners:
            if owner.known:
                self.dependents.setdefault(owner.key, {})[key] = record
        self.versions[shelf] += 1

    def _remove(self, record: Record | None) -> None:
        if record is None:
            return
        key, shelf = record.key, shelf_of(record)
        del self.records[key], self.bodies[key]
        _unindex(self.shelves[shelf], key.namespace, key.name)
        if isinstance(record, Csv) and record.is_copy:
            _unindex(self.copies, record.original_key, key.namespace)
        for owner in record.meta.owners:
            _unindex(self.dependents, owner.key, key)
        self.versions[shelf] += 1


def _unindex(index: dict[Outer, dict[Inner, Item]], outer: Outer, inner: Inner) -> None:
    """Drop an emptied bucket too, or names that come and go would grow the index for ever."""
    bucket = index.get(outer)
    if bucket is not None:
        bucket.pop(inner, None)
        if not bucket:
            del index[outer]
