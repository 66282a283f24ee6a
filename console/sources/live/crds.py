"""CRDs, which are too large to list. A watch of their metadata tells when a kind comes or changes."""

import threading
import time
from collections.abc import Callable, Set
from typing import NamedTuple

from console.kube.backoff import Backoff
from console.kube.reader import Query, Watch, version_of
from console.model.errors import ApiError
from console.model.events import Read
from console.model.fields import Fields
from console.model.kinds import CRD, Key
from console.model.names import EXTENSION_OWNER_NAME
from console.model.parsing import key_of
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext
from console.sources.live.reflector import unread_status

# OLM v1 has the webhook's CA injected into a CRD by one of these, so the metadata alone shows which CRDs have one.
_CA_INJECTION = {"cert-manager.io/inject-ca-from", "service.beta.openshift.io/inject-cabundle"}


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


class _WantedCrds(NamedTuple):
    names: Set[str]
    extensions: Set[str]


class ConversionCrds:
    """The few that are read whole: those with a conversion webhook of a CSV or a ClusterExtension."""

    def __init__(self, context: WatchContext, cache: Cache) -> None:
        self._context = context
        self._cache = cache
        self._wanted = _WantedCrds(frozenset(), frozenset())
        self._tried: _WantedCrds | None = None
        self._fresh: set[str] = set()
        self._wake = threading.Event()
        self.wake = self._wake.set
        context.spawn(CRD, self._run)

    @property
    def settled(self) -> bool:
        return self._tried == self._wanted

    def want(self, names: Set[str], extensions: Set[str]) -> None:
        if (names, extensions) != self._wanted:
            self._wanted = _WantedCrds(names, extensions)
            self._wake.set()

    def crd_changed(self, name: str | None) -> None:
        if name is None:
            self._fresh.clear()
        else:
            self._fresh.discard(name)
        self._wake.set()

    def _run(self) -> None:
        intervals, found = self._context.intervals, set[str]()
        backoff = Backoff(intervals.first_pause, intervals.forbidden_pause)
        while True:
            self._wake.clear()
            if self._context.closed.is_set():
                return
            asked, wanted, pause = self._wanted, self._wanted.names | found, None
            read = (Read.PARTIAL, "read only where an operator's conversion webhook serves it")
            try:
                wanted = asked.names | self._of_extensions(asked.extensions)
                self._fresh.intersection_update(wanted)
                for name in sorted(wanted - self._fresh):
                    self._fresh.add(name)
                    document = self._context.cluster.get(Key(CRD, "", name))
                    found = found | {name} if document and self._cache.put(document) else found - {name}
                backoff.reset()
            except ApiError as error:
                self._fresh.clear()
                read, pause = (unread_status(error), str(error)), backoff.next()
            found &= wanted
            self._cache.keep_only(CRD, None, {Key(CRD, "", crd) for crd in found})
            self._cache.set_coverage(CRD, None, *read)
            self._tried = asked
            self._context.changed.set()
            self._wake.wait(pause)

    def _of_extensions(self, extensions: Set[str]) -> set[str]:
        if not extensions:
            return set()
        query = Query(CRD, labels=EXTENSION_OWNER_NAME, metadata_only=True)
        listed = self._context.cluster.reader.list(query, lambda document: Fields(document).at("metadata")).items
        owned = (found for found in listed if found.at("labels").text(EXTENSION_OWNER_NAME) in extensions)
        return {found.text("name") for found in owned if not _CA_INJECTION.isdisjoint(found.at("annotations").raw)}
