"""The objects of one cluster at one moment. Each write tells the dependency graph what it has outdated."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import msgspec

from console.model.events import Change, Covered, Timing
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Record
from console.state.coverage import Coverage
from console.state.dependencies import DependencyGraph
from console.state.history import History
from console.state.indexes import Index, indexed_kind

Buckets = dict[Hashable, list[Record]]

# The inputs that readers depend on. Each begins with the kind or the index that it is about:
# a Key; (index, value); (index, value, KEYS) for which objects have the value; (index,) for which values there are;
# (kind, REPEATS); (kind, COVERAGE, where).
KEYS, REPEATS, COVERAGE, ANYWHERE = object(), object(), object(), object()


class Store:
    """Only the pipeline writes to it. Everything else reads through a View."""

    def __init__(self, timing: Timing = Timing.SNAPSHOT, now: float = 0.0) -> None:
        self.timing = timing
        self.graph = DependencyGraph(now)
        self.coverage = Coverage()
        self.history = History()
        self.records: dict[Key, Record] = {}
        self.bodies: dict[Key, bytes] = {}
        self._indexes: dict[Index[Any, Any], Buckets] = {}
        self._indexes_of_kind: dict[str, list[Index[Any, Any]]] = defaultdict(list)

    def apply(self, change: Change) -> None:
        record, key = change.record, change.record.key
        before = self.records.get(key)
        replaced = bool(before and before.uid and record.uid and before.uid != record.uid)
        if change.type == "DELETED":
            if not replaced:  # Otherwise it is a late word on an earlier incarnation.
                self.records.pop(key, None)
                self.bodies.pop(key, None)
                self._note_departure(change.time, record)
                self._reindex(key, before, None)
            return
        self.bodies[key] = change.body
        if before == record:
            return
        self.records[key] = record
        if before and not replaced:
            self.history.note_change(change.time, before, record)
        else:
            if before:
                self._note_departure(change.time, before)
            self.history.note_arrival(change.time, record)
        self._reindex(key, before, record)

    def cover(self, covered: Covered) -> None:
        self.coverage.apply(covered)
        for where in (covered.namespace or None, ANYWHERE):
            self.graph.invalidate((covered.kind, COVERAGE, where))

    def document(self, key: Key) -> Json | None:
        body = self.bodies.get(key)
        return None if body is None else msgspec.json.decode(body, type=Json)

    def buckets(self, index: Index[Any, Any]) -> Buckets:
        if (buckets := self._indexes.get(index)) is None:
            buckets = {}
            keys = (key for key in self.records if key.kind in index.object_kinds)
            for record in sorted(map(self.records.__getitem__, keys), key=index.order):
                for value in index.buckets_of(record) if indexed_kind(record) in index.kinds else ():
                    buckets.setdefault(value, []).append(record)
            self._indexes[index] = buckets
            for kind in index.kinds:
                self._indexes_of_kind[kind].append(index)
        return buckets

    def copy(self) -> "Store":
        """With no indexes and no readers yet. Records are immutable, and are shared."""
        store = Store(self.timing, self.graph.now)
        store.coverage, store.history = self.coverage.copy(), self.history.copy()
        store.records, store.bodies = dict(self.records), dict(self.bodies)
        return store

    def _note_departure(self, time: float, record: Record) -> None:
        if self.history.note_departure(time, record):
            self.graph.invalidate((record.key.kind, REPEATS))

    def _reindex(self, key: Key, before: Record | None, after: Record | None) -> None:
        invalidate = self.graph.invalidate
        invalidate(key)
        old_kind, new_kind = before and indexed_kind(before), after and indexed_kind(after)
        for index in {index for kind in (old_kind, new_kind) if kind for index in self._indexes_of_kind[kind]}:
            buckets = self._indexes[index]
            old = index.buckets_of(before) if old_kind in index.kinds else set()
            new = index.buckets_of(after) if new_kind in index.kinds else set()
            for value in old | new:
                bucket = buckets.setdefault(value, [])
                was_empty = not bucket
                if value in old:
                    del bucket[bisect_left(bucket, index.order(before), key=index.order)]
                if after and value in new:
                    insort(bucket, after, key=index.order)
                if not bucket:
                    del buckets[value]  # Or names that come and go would grow the index for ever.
                if was_empty or not bucket:
                    invalidate((index,))
                if (value in old) != (value in new):
                    invalidate((index, value, KEYS))
                invalidate((index, value))
