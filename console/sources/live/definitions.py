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
from console.sources.live.feed import unread_status
from console.sources.live.ledger import Ledger
from console.sources.live.link import Link


class Announcements:
    """Calls back with the name of each CRD that changes, or with None when any of them may have."""

    def __init__(self, link: Link, announce: Callable[[str | None], None]) -> None:
        self._link = link
        self._announce = announce
        self._watch: Watch | None = None
        link.spawn("CRD watch", self._run)

    def interrupt(self) -> None:
        if watch := self._watch:
            watch.interrupt()

    def _run(self) -> None:
        link, pace = self._link, self._link.pace
        backoff, version = Backoff(pace.first_pause, pace.longest_pause), ""
        while not link.closed.is_set():
            began = time.monotonic()
            try:
                if not version:
                    version = link.cluster.reader.present_version(CRD)
                    self._announce(None)
                query = Query(CRD, metadata_only=True)
                self._watch = watch = link.cluster.reader.watch(query, version, pace.watch, pace.grace)
                for event in () if link.closed.is_set() else watch:
                    version = version_of(event.object)
                    if event.type != "BOOKMARK":
                        self._announce(key_of(event.object).name)
                watch.close()
            except ApiError as error:
                version = ""
                if error.status == 403 and not link.closed.wait(pace.forbidden_pause):
                    self._announce(None)
            if time.monotonic() - began > pace.longest_pause:
                backoff.reset()
            link.closed.wait(backoff.next())


class ConversionCrds:
    """The few that are read whole: those that a CSV's conversion webhook names."""

    def __init__(self, link: Link, ledger: Ledger) -> None:
        self._link = link
        self._ledger = ledger
        self._wanted: Set[str] = frozenset()
        self._tried: Set[str] | None = None
        self._fresh: set[str] = set()
        self._wake = threading.Event()
        self.nudge = self._wake.set
        link.spawn(CRD, self._run)

    @property
    def settled(self) -> bool:
        return self._tried == self._wanted

    def want(self, names: Set[str]) -> None:
        if names != self._wanted:
            self._wanted = names
            self._wake.set()

    def announce(self, name: str | None) -> None:
        if name is None:
            self._fresh.clear()
        elif name in self._wanted:
            self._fresh.discard(name)
        self._wake.set()

    def _run(self) -> None:
        pace, found = self._link.pace, set[str]()
        backoff = Backoff(pace.first_pause, pace.forbidden_pause)
        while True:
            self._wake.clear()
            if self._link.closed.is_set():
                return
            wanted, pause = self._wanted, None
            read = (Read.PARTIAL, "read only where a CSV's conversion webhook names it")
            self._fresh.intersection_update(wanted)
            try:
                for name in sorted(wanted - self._fresh):
                    self._fresh.add(name)
                    document = self._link.cluster.get(Key(CRD, "", name))
                    found = found | {name} if document and self._ledger.put(document) else found - {name}
                backoff.reset()
            except ApiError as error:
                self._fresh.discard(name)
                read, pause = (unread_status(error), str(error)), backoff.next()
            found &= wanted
            self._ledger.keep_only(CRD, None, {Key(CRD, "", each) for each in found})
            self._ledger.cover(CRD, None, *read)
            self._tried = wanted
            self._link.news.set()
            self._wake.wait(pause)
