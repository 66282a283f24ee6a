"""The read-only face of the store, which notes what its reader depended on."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from operator import attrgetter
from typing import TypeVar, cast

from console.model import kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.events import Read, Timing
from console.model.kinds import Key
from console.model.record import Record
from console.state.history import Departed, Value
from console.state.store import COPY, Store, shelf_of

R = TypeVar("R", bound=Record)
_by_key = attrgetter("meta.key")


class View:
    """A check runs again only when a shelf that it read changes, or at `wake`.

    So a check asks about time through `within`, and puts no age into its words.
    """

    def __init__(self, store: Store, now: float, timing: Timing) -> None:
        self._store = store
        self.now = now
        self.timing = timing
        self.shelves_read: set[str] = set()
        self.wake = inf

    def all(self, type: type[R], namespace: str | None = None) -> list[R]:
        """In order of key. For CSVs, the originals alone."""
        self.shelves_read.add(type.KIND)
        shelf = self._store.shelves.get(type.KIND, {})
        buckets = shelf.values() if namespace is None else [shelf.get(namespace, {})]
        return cast(list[R], sorted((record for bucket in buckets for record in bucket.values()), key=_by_key))

    def get(self, type: type[R], key: Key) -> R | None:
        """For a CSV, the original or copy of that name."""
        record = self.find(key)
        return record if isinstance(record, type) else None

    def find(self, key: Key) -> Record | None:
        record = self._store.records.get(key)
        self.shelves_read.add(key.kind)
        if key.kind == kinds.CSV and (record is None or shelf_of(record) == COPY):
            self.shelves_read.add(COPY)
        return record

    def owned_by(self, type: type[R], owner: Key) -> list[R]:
        """Those with an owner reference to this name, whatever its UID."""
        self.shelves_read.add(type.KIND)
        dependents = self._store.dependents.get(owner, {}).values()
        return cast(list[R], sorted((each for each in dependents if shelf_of(each) == type.KIND), key=_by_key))

    def dependents(self, owner: Key) -> list[Record]:
        """Of any kind. The reader is not run again for a kind that it has not otherwise read."""
        return sorted(self._store.dependents.get(owner, {}).values(), key=_by_key)

    def copies(self) -> Mapping[Key, Mapping[str, Csv]]:
        """By their original's key, and then by namespace."""
        self.shelves_read.add(COPY)
        return self._store.copies

    def status(self, kind: str, namespace: str | None = None) -> Read:
        self.shelves_read.add(kind)
        return self._store.coverage.status(kind, namespace)

    def whole(self, kind: str, namespace: str | None = None) -> bool:
        """Whether all of this kind was read there, or (with no namespace) everywhere."""
        self.shelves_read.add(kind)
        return self._store.coverage.whole(kind, namespace)

    def absent(self, key: Key) -> bool:
        """Whether the object provably does not exist, as opposed to not having been read."""
        return self.find(key) is None and self.whole(key.kind, key.namespace)

    def within(self, moment: float | None, seconds: float) -> bool:
        """Whether `moment` is known, and less than `seconds` ago."""
        if moment is None or self.now >= moment + seconds:
            return False
        self.wake = min(self.wake, moment + seconds)
        return True

    def last_change(self, *keys: Key) -> float | None:
        """When any of these last changed or went away, by its own timestamps or as it was watched."""
        records, history = self._store.records, self._store.history
        own = (records[key].changed for key in keys if key in records)
        return latest(*own, *map(history.last_seen_change, keys))

    def departed(self, key: Key) -> Departed | None:
        self.find(key)
        return self._store.history.departed(key)

    def repeatedly_departed(self, *of_kinds: str) -> Iterator[Departed]:
        self.shelves_read.update(of_kinds, [COPY] if kinds.CSV in of_kinds else [])
        return (each for each in self._store.history.repeatedly_departed() if each.last.key.kind in of_kinds)

    def arrived(self, key: Key) -> float | None:
        return self._store.history.arrived(key)

    def condition_names(self, deployment: Key) -> Mapping[str, Sequence[Value]]:
        self.shelves_read.add(kinds.DEPLOYMENT)
        return self._store.history.condition_names(deployment)
