"""PackageManifests. They cannot be watched and a catalog's are megabytes, so few are read, on change."""

import threading
import time
from collections.abc import Hashable, Mapping

from console.kube.backoff import Backoff
from console.kube.reader import Query
from console.model.errors import ApiError
from console.model.events import Read
from console.model.fields import Json
from console.model.kinds import PACKAGE_MANIFEST, Key
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext
from console.sources.live.needs import PackageNeed, PackageQuery
from console.sources.live.reflector import unread_status

_SUBSCRIBED = (Read.PARTIAL, "read only for subscribed packages")


class Packages:
    def __init__(self, context: WatchContext, cache: Cache) -> None:
        self._context = context
        self._cache = cache
        self._wanted: Mapping[PackageQuery, PackageNeed] = {}
        self._tried: Mapping[PackageQuery, PackageNeed] | None = None
        self._fingerprints: dict[PackageQuery, Hashable] = {}
        self._found: dict[PackageQuery, list[Key | None]] = {}
        self._denied: dict[PackageQuery, ApiError] = {}
        self._rereads: dict[PackageQuery, float] = {}
        self._covered: set[str] = set()
        self._last_response = time.monotonic()
        self._wake = threading.Event()
        self.wake = self._wake.set
        context.spawn(PACKAGE_MANIFEST, self._run)

    def want(self, needs: Mapping[PackageQuery, PackageNeed]) -> None:
        if needs != self._wanted:
            if self._tried == self._wanted:
                self._last_response = time.monotonic()
            self._wanted = needs
            self._wake.set()

    @property
    def settled(self) -> bool:
        return self._tried == self._wanted or time.monotonic() > self._last_response + self._context.intervals.packages

    def report_delay(self) -> None:
        """The first view is going ahead, with or without the packages."""
        if self._tried != self._wanted:
            self._cache.set_coverage(PACKAGE_MANIFEST, None, Read.FAILED, "The packages API has not answered.")

    def _run(self) -> None:
        intervals = self._context.intervals
        backoff = Backoff(intervals.first_pause * 4, intervals.forbidden_pause)
        while True:
            self._wake.clear()
            if self._context.closed.is_set():
                return
            wanted = self._wanted
            outage = self._read_all(wanted)
            self._publish(wanted, outage)
            self._tried = wanted
            self._context.changed.set()
            if outage and outage.status != 404:
                self._wake.wait(backoff.next())
            else:
                backoff.reset()
                due = None if outage else min(self._rereads.values(), default=None)
                self._wake.wait(due and due - time.monotonic())

    def _read_all(self, wanted: Mapping[PackageQuery, PackageNeed]) -> ApiError | None:
        """Stop at the first sign that the API is down, and return it."""
        for table in (self._fingerprints, self._found, self._denied, self._rereads):
            for query in table.keys() - wanted.keys():
                del table[query]
        for query, need in wanted.items():
            changed = self._fingerprints.get(query) != need.fingerprint
            if not changed and self._rereads.get(query, float("inf")) > time.monotonic():
                continue
            try:
                self._found[query] = self._read(query, need)
                self._denied.pop(query, None)
            except ApiError as error:
                if error.status not in (400, 403):
                    return error
                self._denied[query] = error
            self._rereads.pop(query, None)
            if changed and self._context.watching.is_set():
                self._rereads[query] = time.monotonic() + self._context.intervals.packages_lag
            self._fingerprints[query] = need.fingerprint
        return None

    def _read(self, query: PackageQuery, need: PackageNeed) -> list[Key | None]:
        def keep(document: Json) -> Key | None:
            self._last_response = time.monotonic()
            return self._cache.put(document)

        def list_in(namespace: str) -> list[Key | None]:
            asked = Query(PACKAGE_MANIFEST, namespace, name=query.package)
            listed = self._context.cluster.reader.list(asked, keep, retry=False)
            self._last_response = time.monotonic()
            return listed.items

        try:
            return list_in(query.namespace)
        except ApiError as error:
            if error.status != 403:
                raise
            # Every namespace is shown the packages of the global catalogs.
            seen = list_in(need.subscriber)
            if not any(key and key.namespace == query.namespace for key in seen):
                raise
            return seen

    def _publish(self, wanted: Mapping[PackageQuery, PackageNeed], outage: ApiError | None) -> None:
        reads = {query.namespace: (Read.COMPLETE, "") for query in self._found if not query.package and not outage}
        if not outage:
            reads |= {query.namespace: (unread_status(why), str(why)) for query, why in self._denied.items()}
        general = _SUBSCRIBED
        if outage:
            general = (unread_status(outage), f"The packages API is not serving: {outage}")
        self._cache.set_coverage(PACKAGE_MANIFEST, None, *general)
        for namespace in self._covered - reads.keys():
            self._cache.clear_coverage(PACKAGE_MANIFEST, namespace)
        # A catalog is called whole only without the packages that it has lost.
        kept = {key for query in wanted for key in self._found.get(query, ())}
        self._cache.keep_only(PACKAGE_MANIFEST, None, kept)
        for namespace, read in reads.items():
            self._cache.set_coverage(PACKAGE_MANIFEST, namespace, *read)
        self._covered = set(reads)
