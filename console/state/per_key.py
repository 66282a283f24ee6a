"""One function's result for each of many keys, at a cost that follows the outdated ones."""

from collections.abc import Callable, Hashable, Set
from functools import partial
from typing import Generic, TypeVar

from console.state.dependencies import Computation
from console.state.store import Store
from console.state.view import View

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


class PerKey(Generic[K, T]):
    def __init__(self, store: Store, function: Callable[[View, K], T]) -> None:
        self._store = store
        self._function = function
        self._computations: dict[K, Computation[T]] = {}
        self._outdated: set[K] = set()
        self.results: dict[K, T] = {}

    def update(self, keys: Set[K]) -> list[tuple[K, T | None, T | None]]:
        """Each key whose result has changed, with the old one and the new."""
        changes: list[tuple[K, T | None, T | None]] = []
        for key in self._computations.keys() - keys:
            self._computations.pop(key).discard()
            changes.append((key, self.results.pop(key, None), None))
        for key in keys - self._computations.keys():
            compute, on_outdated = partial(self._compute, key), partial(self._outdated.add, key)
            self._computations[key] = Computation(self._store.graph, compute, on_outdated=on_outdated)
            self._outdated.add(key)
        for key in self._outdated & keys:
            before, self.results[key] = self.results.get(key), self._computations[key].result()
            if before != self.results[key]:
                changes.append((key, before, self.results[key]))
        self._outdated.clear()
        return changes

    def _compute(self, key: K, reader: Computation[T]) -> T:
        return self._function(View(self._store, reader), key)
