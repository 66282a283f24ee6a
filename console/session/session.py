"""Joins a source to the pipeline, for any number of threads."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf

from console.graph.snapshot import Snapshot
from console.model.abridge import is_abridged
from console.model.events import Event, Timing
from console.model.fields import Json
from console.model.kinds import PACKAGE_MANIFEST, Key
from console.model.silence import Silence
from console.model.source import Source
from console.session.pipeline import Pipeline
from console.state.store import Store
from console.state.view import View

Observer = Callable[[Event, Store], None]

FRAME = 0.1  # A storm of events costs at most ten snapshots a second.
_WAY = 0.03  # About what it takes to answer a key.


class Session:
    def __init__(self, source: Source, namespace: str | None = None, silences: Sequence[Silence] = ()) -> None:
        self.source = source
        self._pipeline = Pipeline(namespace, silences, self._wait_for_way)
        self._observers: list[Observer] = []
        self._lock = threading.RLock()
        self._changed = threading.Event()
        self._closed = threading.Event()
        self._loaded = False
        self._held_until = 0.0

    def observe(self, observer: Observer) -> None:
        """It sees each event just before the store does, under the session's lock."""
        with self._lock:
            self._observers.append(observer)

    def load(self) -> None:
        """Block until the first view is whole, or raise CannotProceed."""
        self.source.start(self._receive)
        self._loaded = True

    def _receive(self, event: Event) -> None:
        self._wait_for_way()
        # Applied on the source's own thread: a source that outruns the pipeline simply waits.
        with self._lock:
            for observer in self._observers:
                observer(event, self._pipeline.store)
            self._pipeline.apply(event)
        self._changed.set()

    def give_way(self) -> None:
        """Leave the interpreter to the caller for a moment. However often it asks, events get half of the time."""
        if (now := time.monotonic()) > self._held_until + _WAY:
            self._held_until = now + _WAY

    def _wait_for_way(self) -> None:
        if (left := self._held_until - time.monotonic()) > 0:
            time.sleep(left)

    @property
    def live(self) -> bool:
        return self._pipeline.info.timing is Timing.LIVE

    def snapshot(self) -> Snapshot:
        """The present, freshly judged."""
        with self.reading():
            return self._pipeline.snapshot()

    @contextmanager
    def reading(self) -> Iterator[View]:
        """Hold events back while the caller reads. Do nothing slow inside."""
        # While it loads, a source may still be telling of the past, and the present must not overtake that.
        now = self.source.clock.now() if self.live and self._loaded and self._pipeline.synced else 0.0
        with self._lock:
            self._pipeline.evaluate(now)
            yield self._pipeline.view()

    def stored(self, key: Key) -> Json | None:
        """The document as it was last seen, which for a copy or a CRD is abridged."""
        with self._lock:
            return self._pipeline.store.document(key)

    def document(self, key: Key) -> Json | None:
        """The fullest document to be had. This may ask the cluster."""
        with self._lock:
            record = self._pipeline.store.records.get(key)
        cluster = self.source.cluster
        # A PackageManifest's key is ours, and the server would not know it.
        fetchable = record is not None and is_abridged(record) and key.kind != PACKAGE_MANIFEST
        return cluster.get(key) if cluster and fetchable else self.stored(key)

    def snapshots(self) -> Iterator[Snapshot]:
        """A snapshot after each batch of changes, until the session is closed. Idle, it sleeps."""
        while not self._closed.is_set():
            self._changed.clear()
            snapshot = self.snapshot()
            self._wait_for_way()
            yield snapshot
            with self._lock:
                due = self._pipeline.diagnosis.due if self.live and snapshot.synced else inf
            self._closed.wait(FRAME)
            self._changed.wait(None if due == inf else max(0.0, due - self.source.clock.now()))

    def watch_for(self, seconds: float) -> None:
        """Let a live source run on."""
        if self.live and seconds > 0:
            self.source.clock.sleep(seconds)

    def settled_snapshot(self, patience: float) -> Snapshot:
        """Wait for the states that will settle, one way or the other, within `patience` seconds."""
        snapshot = self.snapshot()
        deadline = snapshot.time + patience
        while self.live and snapshot.time < deadline and any(each.due <= deadline for each in snapshot.pending):
            self.source.clock.sleep(2 * FRAME)
            snapshot = self.snapshot()
        return snapshot

    def close(self) -> None:
        self._closed.set()
        self._changed.set()
        self.source.close()
