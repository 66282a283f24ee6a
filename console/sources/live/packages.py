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
from console.sources.live.feed import unread_status
from console.sources.live.ledger import Ledger
from console.sources.live.link import Link
from console.sources.live.needs import PackageNeed, PackageQuery

_SUBSCRIBED = (Read.PARTIAL, "read only for subscribed packages")


class Packages:
    def __init__(self, link: Link, ledger: Ledger) -> None:
        self._link = link
        self._ledger = ledger
        self._wanted: Mapping[PackageQuery, PackageNeed] = {}
        self._tried: Mapping[PackageQuery, PackageNeed] | None = None
        self._stamps: dict[PackageQuery, Hashable] = {}
        self._found: dict[PackageQuery, list[Key | None]] = {}
        self._refusals: dict[PackageQuery, ApiError] = {}
        self._second_looks: dict[PackageQuery, float] = {}
        self._covered: set[str] = set()
        self._heard = time.monotonic()
        self._wake = threading.Event()
        self.nudge = self._wake.set
        link.spawn(PACKAGE_MANIFEST, self._run)

    def want(self, needs: Mapping[PackageQuery, PackageNeed]) -> None:
        if needs != self._wanted:
            if self._tried == self._wanted:
                self._heard = time.monotonic()
            self._wanted = needs
            self._wake.set()

    @property
    def settled(self) -> bool:
        return self._tried == self._wanted or time.monotonic() > self._heard + self._link.pace.packages

    def admit_delay(self) -> None:
        """The first view is going ahead, with or without the packages."""
        if self._tried != self._wanted:
            self._ledger.cover(PACKAGE_MANIFEST, None, Read.FAILED, "The packages API has not answered.")

    def _run(self) -> None:
        pace = self._link.pace
        backoff = Backoff(pace.first_pause * 4, pace.forbidden_pause)
        while True:
            self._wake.clear()
            if self._link.closed.is_set():
                return
            wanted = self._wanted
            outage = self._read_all(wanted)
            self._publish(wanted, outage)
            self._tried = wanted
            self._link.news.set()
            if outage and outage.status != 404:
                self._wake.wait(backoff.next())
            else:
                backoff.reset()
                due = None if outage else min(self._second_looks.values(), default=None)
                self._wake.wait(due and due - time.monotonic())

    def _read_all(self, wanted: Mapping[PackageQuery, PackageNeed]) -> ApiError | None:
        """Stop at the first sign that the API is down, and return it."""
        for table in (self._stamps, self._found, self._refusals, self._second_looks):
            for query in table.keys() - wanted.keys():
                del table[query]
        for query, need in wanted.items():
            changed = self._stamps.get(query) != need.stamp
            if not changed and self._second_looks.get(query, float("inf")) > time.monotonic():
                continue
            try:
                self._found[query] = self._read(query, need)
                self._refusals.pop(query, None)
            except ApiError as error:
                if error.status not in (400, 403):
                    return error
                self._refusals[query] = error
            self._second_looks.pop(query, None)
            if changed and self._link.watching.is_set():
                self._second_looks[query] = time.monotonic() + self._link.pace.packages_lag
            self._stamps[query] = need.stamp
        return None

    def _read(self, query: PackageQuery, need: PackageNeed) -> list[Key | None]:
        def keep(document: Json) -> Key | None:
            self._heard = time.monotonic()
            return self._ledger.put(document)

        def list_in(namespace: str) -> list[Key | None]:
            asked = Query(PACKAGE_MANIFEST, namespace, name=query.package)
            listed = self._link.cluster.reader.list(asked, keep, retry=False)
            self._heard = time.monotonic()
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
            reads |= {query.namespace: (unread_status(why), str(why)) for query, why in self._refusals.items()}
        general = _SUBSCRIBED
        if outage:
            general = (unread_status(outage), f"The packages API is not serving: {outage}")
        self._ledger.cover(PACKAGE_MANIFEST, None, *general)
        for namespace in self._covered - reads.keys():
            self._ledger.uncover(PACKAGE_MANIFEST, namespace)
        # A catalog is called whole only without the packages that it has lost.
        kept = {key for query in wanted for key in self._found.get(query, ())}
        self._ledger.keep_only(PACKAGE_MANIFEST, None, kept)
        for namespace, read in reads.items():
            self._ledger.cover(PACKAGE_MANIFEST, namespace, *read)
        self._covered = set(reads)
