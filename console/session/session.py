"""Joins a source to the pipeline, for any number of threads."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import inf

from console.checks.diagnosis import Diagnosis
from console.graph.snapshot import Snapshot
from console.model.abridge import is_abridged
from console.model.events import Change, Event, Notice, Timing
from console.model.fields import Json
from console.model.images import Images
from console.model.kinds import PACKAGE_MANIFEST, Key
from console.model.record import Record
from console.model.silence import Silence
from console.session.catalogs import CatalogReads, GivenCatalog
from console.session.forecasts import Forecaster
from console.session.pipeline import Pipeline
from console.source import Source
from console.state.store import Store
from console.state.view import View

Observer = Callable[[Event, Store], None]

log = logging.getLogger(__name__)

FRAME = 0.1  # A storm of events costs at most ten snapshots a second.
MOST_QUEUED = 2000  # A source that outruns the pipeline by more than this waits.
_BATCH = 50
_KEY_TIME = 0.03  # About what it takes to answer a key.


class Session:
    """Watch threads only queue events, and one worker applies them in batches. Nothing sleeps under the lock."""

    def __init__(
        self, source: Source, namespace: str | None = None, silences: Sequence[Silence] = (), *, diagnoses: bool = True
    ) -> None:
        """With `diagnoses` off it runs no check, for a command that only needs the objects."""
        self.source = source
        self.given_catalogs: Sequence[GivenCatalog] = ()
        self.open_images: Callable[[], Images] | None = None  # Anew for each preview, as one remembers failures.
        self.forecaster = Forecaster(self, namespace)
        self._pipeline = Pipeline(namespace, silences, diagnoses=diagnoses)
        self._observers: list[Observer] = []
        self._lock = threading.RLock()  # Over the pipeline and the observers.
        self._queue: deque[Event] = deque()
        self._queue_changed = threading.Condition()
        self._changed = threading.Event()
        self._closed = threading.Event()
        self._loader: threading.Thread | None = None
        self._worker: threading.Thread | None = None
        self._loaded = False
        self._paused_until = 0.0

    def observe(self, observer: Observer) -> None:
        """It sees each event just before the store does, under the session's lock."""
        with self._lock:
            self._observers.append(observer)

    def load(self) -> None:
        """Block until the first view is whole, or raise CannotProceed."""
        self._loader = threading.current_thread()
        self.source.start(self.receive)
        with self._caught_up():
            self._loaded, self._loader = True, None

    def receive(self, event: Event) -> None:
        """From any thread."""
        if threading.current_thread() is self._loader:  # It holds up no watch, so a file needs no second thread.
            with self._lock:
                self._apply_queued(len(self._queue))
                self._apply(event)
            return
        with self._queue_changed:
            self._queue_changed.wait_for(lambda: len(self._queue) < MOST_QUEUED or self._closed.is_set())
            self._queue.append(event)
            self._queue_changed.notify_all()
            if self._worker is None:
                self._worker = threading.Thread(target=self._work, name="events", daemon=True)
                self._worker.start()

    def keep(self, type: type[Record], records: Iterable[Record]) -> None:
        """Make these the records of a kind that no cluster holds. Observers are not told."""
        wanted = {record.key: record for record in records}
        with self._caught_up():
            held = {record.key: record for record in self._pipeline.view().all(type)}
            gone = [record for key, record in held.items() if key not in wanted or wanted[key].uid != record.uid]
            # With no time of their own, they are not taken for word from the cluster.
            changes = [Change(0.0, "DELETED", record, b"{}") for record in gone]
            changes += (
                Change(0.0, "MODIFIED", record, b"{}") for key, record in wanted.items() if held.get(key) != record
            )
            for change in changes:
                self._pipeline.apply(change)
                self._changed.set()

    def images(self) -> Images | None:
        """Returns None where no registry may be asked."""
        return self.open_images() if self.open_images else None

    def catalog_reads(self) -> CatalogReads:
        return CatalogReads(self.source, self.given_catalogs)

    def _work(self) -> None:
        while not self._closed.is_set():
            with self._queue_changed:
                self._queue_changed.wait_for(lambda: self._queue or self._closed.is_set())
            self._wait_for_ui()
            with self._lock:
                self._apply_queued(_BATCH)

    @contextmanager
    def _caught_up(self) -> Iterator[None]:
        """Take the lock, and apply what the worker has not come to, so that no reader sees the past."""
        with self._lock:
            self._apply_queued(len(self._queue))
            yield

    def _apply_queued(self, most: int) -> None:
        if not most:
            return
        with self._queue_changed:
            batch = [self._queue.popleft() for _ in range(min(most, len(self._queue)))]
            self._queue_changed.notify_all()
        for event in batch:
            try:
                self._apply(event)
            except Exception as error:  # The events after it must still be applied.
                log.exception("An event could not be applied")
                self._pipeline.apply(
                    Notice(f"A watch event could not be processed, so this view may be out of date: {error!r}")
                )

    def _apply(self, event: Event) -> None:
        for observer in self._observers:
            observer(event, self._pipeline.store)
        self._pipeline.apply(event)
        if not self._changed.is_set():
            self._changed.set()

    def yield_to_ui(self) -> None:
        """Leave the interpreter to the caller for a moment. However often it asks, events get half of the time."""
        if (now := time.monotonic()) > self._paused_until + _KEY_TIME:
            self._paused_until = now + _KEY_TIME

    def _wait_for_ui(self) -> None:
        if (left := self._paused_until - time.monotonic()) > 0:
            time.sleep(left)

    @property
    def diagnosis(self) -> Diagnosis:
        """The findings as last evaluated. Use it only in an observer, or inside `reading`."""
        return self._pipeline.diagnosis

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
        with self._caught_up():
            self._pipeline.evaluate(now)
            yield self._pipeline.view()

    def stored(self, key: Key) -> Json | None:
        """The document as it was last seen, which for a copy or a CRD is abridged."""
        with self._caught_up():
            return self._pipeline.store.document(key)

    def document(self, key: Key) -> Json | None:
        """The fullest document to be had. This may ask the cluster."""
        with self._caught_up():
            record = self._pipeline.store.records.get(key)
        cluster = self.source.cluster
        # A PackageManifest's key is ours, and the server would not know it.
        fetchable = record is not None and is_abridged(record) and key.kind != PACKAGE_MANIFEST
        return cluster.get(key) if cluster and fetchable else self.stored(key)

    def snapshots(self) -> Iterator[Snapshot]:
        """A snapshot after each batch of changes, until the session is closed. Idle, it sleeps."""
        while not self._closed.is_set():
            self._wait_for_ui()
            self._changed.clear()
            snapshot = self.snapshot()
            self._wait_for_ui()
            yield snapshot
            with self._lock:
                due = self._pipeline.diagnosis.due if self.live and snapshot.synced else inf
            self._closed.wait(FRAME)
            self._changed.wait(None if due == inf else max(0.0, due - self.source.clock.now()))

    def watch_for(self, seconds: float) -> None:
        """Let a live source run on."""
        if self.live and seconds > 0:
            self.source.clock.sleep(seconds)

    def settled_snapshot(self, timeout: float) -> Snapshot:
        """Wait for the states that will settle, one way or the other, within `timeout` seconds."""
        snapshot = self.snapshot()
        deadline = snapshot.time + timeout
        while self.live and snapshot.time < deadline and any(state.due <= deadline for state in snapshot.pending):
            self.source.clock.sleep(2 * FRAME)
            snapshot = self.snapshot()
        return snapshot

    def close(self) -> None:
        self._closed.set()
        self._changed.set()
        with self._queue_changed:
            self._queue_changed.notify_all()
        self.source.close()
