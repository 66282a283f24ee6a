"""The read-only face of the store, which notes what its reader depends on."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple, cast

from console.model.clock import latest
from console.model.csv import Csv
from console.model.events import Read
from console.model.kinds import Key, is_placed
from console.model.record import Record
from console.state import indexes
from console.state.dependencies import Computation
from console.state.history import Departed, Value
from console.state.indexes import Index
from console.state.store import ANYWHERE, COVERAGE, KEYS, REPEATS, Store

R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=Hashable)
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class View:
    """Its reader runs again only when something that it read changes, or a time that it asked about passes.

    So a check asks about time through `within`, and puts no age into its words.
    """

    def __init__(self, store: Store, reader: Computation[Any] | None = None) -> None:
        self._store = store
        self.timing = store.timing
        self.depend_on: Callable[[Hashable], None] = reader.depend_on if reader else lambda input: None

    @property
    def now(self) -> float:
        return self._store.graph.now

    def all(self, type: type[R], namespace: str | None = None) -> list[R]:
        """In order of key. For CSVs, the originals alone."""
        if namespace is None:
            return cast("list[R]", self.lookup(indexes.unfiltered(type.KIND), None))
        return cast("list[R]", self.lookup(indexes.by_namespace(type.KIND), namespace))

    def get(self, type: type[R], key: Key) -> R | None:
        """For a CSV, the original or copy of that name."""
        record = self.find(key)
        return record if isinstance(record, type) else None

    def find(self, key: Key) -> Record | None:
        self.depend_on(key)
        return self._store.records.get(key)

    def lookup(self, index: Index[R, V], value: V, namespace: str = "") -> list[R]:
        """The records that the index has under this value, in its order."""
        bucket = (namespace, value) if index.per_namespace else value
        self.depend_on((index, bucket))
        return cast("list[R]", list(self._store.buckets(index).get(bucket, ())))

    def keys(self, index: Index[R, V], value: V) -> list[Key]:
        """In an index of the whole cluster. A change to a record that keeps the value does not disturb the reader."""
        self.depend_on((index, value, KEYS))
        return [record.meta.key for record in self._store.buckets(index).get(value, ())]

    def values(self, index: Index[R, V]) -> frozenset[V]:
        """The values that any record has. A change within a record's value does not disturb the reader."""
        self.depend_on((index,))
        return cast("frozenset[V]", frozenset(self._store.buckets(index)))

    def owned_by(self, type: type[R], owner: Key) -> list[R]:
        """Those with an owner reference to this name, whatever its UID."""
        return cast("list[R]", self.lookup(indexes.by_owner(type.KIND), owner))

    def copies_of(self, original: Key) -> list[Csv]:
        return self.lookup(indexes.BY_ORIGINAL, original)

    def status(self, kind: str, namespace: str | None = None) -> Read:
        self._depend_on_coverage(kind, namespace)
        return self._store.coverage.status(kind, namespace)

    def is_complete(self, kind: str, namespace: str | None = None) -> bool:
        """Whether all of this kind was read there, or (with no namespace) everywhere."""
        self._depend_on_coverage(kind, namespace)
        return self._store.coverage.is_complete(kind, namespace)

    def absent(self, key: Key) -> bool:
        """Whether the object provably does not exist, as opposed to not having been read."""
        return is_placed(key) and self.find(key) is None and self.is_complete(key.kind, key.namespace)

    def within(self, moment: float | None, seconds: float) -> bool:
        """Whether `moment` is known, and less than `seconds` ago."""
        if moment is None or self.now >= moment + seconds:
            return False
        self.depend_on(float(moment + seconds))
        return True

    def last_change(self, *keys: Key) -> float | None:
        """When any of these last changed or went away, by its own timestamps or as it was watched."""
        own = (record.changed for record in map(self.find, keys) if record)
        return latest(*own, *map(self._store.history.last_seen_change, keys))

    def departed(self, key: Key) -> Departed | None:
        self.depend_on(key)
        return self._store.history.departed(key)

    def repeatedly_departed(self, *of_kinds: str) -> Iterator[Departed]:
        for kind in of_kinds:
            self.depend_on((kind, REPEATS))
        return (found for found in self._store.history.repeatedly_departed() if found.last.key.kind in of_kinds)

    def arrived(self, key: Key) -> float | None:
        self.depend_on(key)
        return self._store.history.arrived(key)

    def condition_names(self, deployment: Key) -> Mapping[str, Sequence[Value]]:
        self.depend_on(deployment)
        return self._store.history.condition_names(deployment)

    def compute(self, function: Callable[["View", *Arguments], T], *arguments: *Arguments) -> T:
        """What `memoized` does."""
        store, name = self._store, (function, arguments)
        if (shared := store.graph.shared.get(name)) is None:
            shared = Computation(store.graph, lambda reader: function(View(store, reader), *arguments), name)
            store.graph.shared[name] = shared
        try:
            return cast(T, shared.result())
        finally:
            self.depend_on(shared)  # Only now, or bringing it up to date would outdate this reader.

    def _depend_on_coverage(self, kind: str, namespace: str | None) -> None:
        for where in (None, namespace or ANYWHERE):
            self.depend_on((kind, COVERAGE, where))


def memoized(function: Callable[[View, *Arguments], T]) -> Callable[[View, *Arguments], T]:
    """Share a pure function's result until what it read changes. Its readers run again only if it then differs.

    The arguments must be hashable. The result must not be an iterator, and nobody may change it. It may keep
    the view and read on lazily, if it is equal to nothing but itself.
    """

    @wraps(function)
    def shared(view: View, /, *arguments: *Arguments) -> T:
        return view.compute(function, *arguments)

    return shared


def reads_any(computation: Computation[Any], kinds: Collection[str]) -> bool:
    subjects = {input[0] for input in computation.all_inputs() if isinstance(input, tuple)}
    return any(kind in kinds for it in subjects for kind in (it.object_kinds if isinstance(it, Index) else (it,)))
