"""CRDs, which are too large to list. A watch of their metadata tells when a kind comes or changes."""

import threading
import time
from collections.abc import Callable, Set

from console.kube.backoff import Backoff
from console.kube.reader import Query, Watch, version_of
from console.model.errors import ApiError
from console.model.events import Read
from console.model.kinds import CRD, Key
from console.model.parsing import key_of
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext
from console.sources.live.reflector import unread_status


class CrdWatch:
    """Calls back with the name of each CRD that changes, or with None when any of them may have."""

    def __init__(self, context: WatchContext, crd_changed: Callable[[str | None], None]) -> None:
        self._context = context
        self._crd_changed = crd_changed
        self._watch: Watch | None = None
        context.spawn("CRD watch", self._run)

    def interrupt(self) -> None:
        if watch := self._watch:
            watch.interrupt()

    def _run(self) -> None:
        context, intervals = self._context, self._context.intervals
        backoff, version = Backoff(intervals.first_pause, intervals.longest_pause), ""
        while not context.closed.is_set():
            began = time.monotonic()
            try:
                if not version:
                    version = context.cluster.reader.present_version(CRD)
                    self._crd_changed(None)
                query = Query(CRD, metadata_only=True)
                self._watch = watch = context.cluster.reader.watch(query, version, intervals.watch, intervals.grace)
                for event in () if context.closed.is_set() else watch:
                    version = version_of(event.object)
                    if event.type != "BOOKMARK":
                        self._crd_changed(key_of(event.object).name)
                watch.close()
            except ApiError as error:
                version = ""
                if error.status == 403 and not context.closed.wait(intervals.forbidden_pause):
                    self._crd_changed(None)
            if time.monotonic() - began > intervals.longest_pause:
                backoff.reset()
            context.closed.wait(backoff.next())


class ConversionCrds:
    """The few that are read whole: those that a CSV's conversion webhook names."""

    def __init__(self, context: WatchContext, cache: Cache) -> None:
        self._context = context
        self._cache = cache
        self._wanted: Set[str] = frozenset()
        self._tried: Set[str] | None = None
        self._fresh: set[str] = set()
        self._wake = threading.Event()
        self.wake = self._wake.set
        context.spawn(CRD, self._run)

    @property
    def settled(self) -> bool:
        return self._tried == self._wanted

    def want(self, names: Set[str]) -> None:
        if names != self._wanted:
            self._wanted = names
            self._wake.set()

    def crd_changed(self, name: str | None) -> None:
        if name is None:
            self._fresh.clear()
        elif name in self._wanted:
            self._fresh.discard(name)
        self._wake.set()

    def _run(self) -> None:
        intervals, found = self._context.intervals, set[str]()
        backoff = Backoff(intervals.first_pause, intervals.forbidden_pause)
        while True:
            self._wake.clear()
            if self._context.closed.is_set():
                return
            wanted, pause = self._wanted, None
            read = (Read.PARTIAL, "read only where a CSV's conversion webhook names it")
            self._fresh.intersection_update(wanted)
            try:
                for name in sorted(wanted - self._fresh):
                    self._fresh.add(name)
                    document = self._context.cluster.get(Key(CRD, "", name))
                    found = found | {name} if document and self._cache.put(document) else found - {name}
                backoff.reset()
            except ApiError as error:
                self._fresh.discard(name)
                read, pause = (unread_status(error), str(error)), backoff.next()
            found &= wanted
            self._cache.keep_only(CRD, None, {Key(CRD, "", crd) for crd in found})
            self._cache.set_coverage(CRD, None, *read)
            self._tried = wanted
            self._context.changed.set()
            self._wake.wait(pause)
