"""Results that are computed again only when something that they read has changed.

A change marks its readers dirty and their readers suspect. Nothing runs until a result is asked for, and a
suspect runs only if one of its inputs then turns out to differ. A result with many readers is checked first,
as they could be in every namespace and it seldom differs.
"""

import heapq
from collections.abc import Callable, Hashable, Iterator
from math import inf
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
_CLEAN, _SUSPECT, _DIRTY = range(3)
MANY_READERS = 16


class DependencyGraph:
    """An input is any hashable that its writer invalidates, a moment in time, or another computation."""

    def __init__(self, now: float) -> None:
        self.now = now
        self.readers: dict[Hashable, set[Computation[Any]]] = {}
        self.shared: dict[Hashable, Computation[Any]] = {}  # Memoized results, by function and arguments.
        self.timers: list[float] = []
        self.widely_read: set[Computation[Any]] = set()  # Outdated, and their readers are not told yet.

    def invalidate(self, input: Hashable, state: int = _DIRTY) -> None:
        if readers := self.readers.get(input):
            for reader in tuple(readers):
                reader.mark(input, state)

    def advance(self, now: float) -> None:
        """Call it after writing, and before asking for any result."""
        self.now = now
        while self.timers and self.timers[0] <= now:
            self.invalidate(heapq.heappop(self.timers))
        while self.widely_read:
            self.widely_read.pop().refresh()

    def close(self) -> None:
        """Breaks its reference cycles. Left to the collector, a few old graphs stop everything for half a second."""
        for computation in {*self.shared.values()}.union(*self.readers.values()):
            computation.close()
        self.readers, self.shared, self.widely_read = {}, {}, set()

    @property
    def next_timer(self) -> float:
        while self.timers and self.timers[0] not in self.readers:
            heapq.heappop(self.timers)
        return self.timers[0] if self.timers else inf


class Computation(Generic[T]):
    """One with a `name` is shared, and lives as long as it is up to date or has a reader."""

    __slots__ = ("_error", "_function", "_graph", "_inputs", "_name", "_on_outdated", "_running", "_state", "_value")

    def __init__(
        self,
        graph: DependencyGraph,
        function: Callable[["Computation[T]"], T],
        name: Hashable = None,
        on_outdated: Callable[[], None] | None = None,
    ) -> None:
        self._graph, self._function, self._name, self._on_outdated = graph, function, name, on_outdated
        self._inputs: dict[Hashable, None] = {}  # In the order in which they were read.
        self._state, self._running = _DIRTY, False
        self._value: T | None = None
        self._error: Exception | None = None

    def result(self) -> T:
        if self._state != _CLEAN:
            self.refresh()
        if self._error:
            raise self._error
        return cast(T, self._value)

    def depend_on(self, input: Hashable) -> None:
        self._inputs[input] = None
        if (readers := self._graph.readers.get(input)) is not None:
            readers.add(self)
            return
        self._graph.readers[input] = {self}
        if isinstance(input, float):
            heapq.heappush(self._graph.timers, input)

    def all_inputs(self) -> Iterator[Hashable]:
        for input in self._inputs:
            yield from input.all_inputs() if isinstance(input, Computation) else (input,)

    def mark(self, input: Hashable, state: int) -> None:
        if self._running and input not in self._inputs:
            return  # It has yet to read that this time.
        before, self._state = self._state, max(self._state, state)
        if before != _CLEAN or self._running:
            return
        readers = self._graph.readers.get(self, ())
        if self._on_outdated:
            self._on_outdated()
        elif len(readers) > MANY_READERS:
            self._graph.widely_read.add(self)
        elif readers:
            self._graph.invalidate(self, _SUSPECT)
        elif self._name:
            self.discard()

    def discard(self) -> None:
        self._graph.shared.pop(self._name, None)
        self._graph.widely_read.discard(self)
        inputs, self._inputs, self._state, self._name = self._inputs, {}, _DIRTY, None
        self._release(inputs)

    def close(self) -> None:
        del self._function, self._on_outdated, self._inputs, self._value, self._error

    def refresh(self) -> None:
        self._running = True
        while self._state != _CLEAN:
            state, self._state = self._state, _CLEAN
            if state == _DIRTY:
                self._compute()
            for input in tuple(self._inputs) if state == _SUSPECT else ():
                if isinstance(input, Computation) and input._state != _CLEAN:
                    input.refresh()
                    if self._state == _DIRTY:
                        break  # What it read next may no longer be wanted.
        self._running = False

    def _compute(self) -> None:
        inputs, self._inputs = self._inputs, {}
        value, error = self._value, self._error
        try:
            self._value, self._error = self._function(self), None
        except Exception as raised:  # Kept as the result, so that its readers are told when it recovers.
            self._error = raised
        self._release(inputs)
        if self in self._graph.readers and (error or self._error or value != self._value):
            self._graph.invalidate(self)

    def _release(self, former_inputs: dict[Hashable, None]) -> None:
        readers = self._graph.readers
        for input in former_inputs.keys() - self._inputs.keys():
            readers[input].discard(self)
            if not readers[input]:
                del readers[input]
                if isinstance(input, Computation):
                    input.discard()
