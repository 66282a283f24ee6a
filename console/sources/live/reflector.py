"""One list and watch, on its own thread.

- A watch that ends, or is cut, is opened again from the last version seen. No event is lost.
- If that fails, or the watch hangs or expires, the kind is stale until it has been listed again.
- A kind that is not installed is tried again when its CRD changes.
"""

import contextlib
import logging
import random
import threading
import time
from collections.abc import Iterable

from console.kube import errors
from console.kube.backoff import Backoff
from console.kube.errors import StatusError
from console.kube.reader import ANY_VERSION, Query, Watch, WatchEvent, version_of, version_order
from console.model import kinds
from console.model.errors import ApiError
from console.model.events import Read
from console.model.fields import Fields, Json
from console.model.parsing import key_of
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext

log = logging.getLogger(__name__)

Scope = str | None  # A namespace, or all of them.

_LIVENESS_KINDS = (kinds.SUBSCRIPTION, kinds.CSV)
_TRIES_AFTER_NEW_CRD = 4  # It is served a moment after it is announced.


def unread_status(error: ApiError) -> Read:
    return {403: Read.FORBIDDEN, 404: Read.NOT_INSTALLED}.get(error.status, Read.FAILED)


class Reflector:
    """Each scope is listed by itself. A `wide` reflector's watch spans the cluster, whatever its scopes."""

    def __init__(
        self, context: WatchContext, cache: Cache, query: Query, scopes: Iterable[Scope], *, wide: bool
    ) -> None:
        self.query = query
        self.scopes = frozenset(scopes)
        self.forbidden = False  # It has ended, for want of permissions across the cluster.
        self._context = context
        self._cache = cache
        self._wide = wide
        self._reported: set[Scope] = set()
        self._versions: dict[Scope, str] = {}  # How far each scope that was ever listed is known.
        self._stale: set[Scope] = set()
        self._backoff = Backoff(context.intervals.first_pause, context.intervals.longest_pause)
        self._wake = threading.Event()
        self._watch: Watch | None = None
        self._marked_stale = self._watched = self._missing = False
        self._quick_retries = self._false_starts = 0
        context.spawn(query.kind, self._run)

    @property
    def settled(self) -> bool:
        """Whether each scope has been tried."""
        return self.scopes <= self._reported

    @property
    def held(self) -> set[Scope]:
        """The scopes whose objects it still has in the cache."""
        return set(self._reported)

    def want(self, scopes: Iterable[Scope]) -> None:
        """With no scope left, the reflector deletes its objects from the cache and ends."""
        if (wanted := frozenset(scopes)) != self.scopes:
            self.scopes = wanted
            self.wake()

    def wake(self) -> None:
        self._wake.set()
        if watch := self._watch:
            watch.interrupt()

    def mark_stale(self) -> None:
        if self._watch:
            self._marked_stale = True
            self.wake()

    def begin_watching(self) -> None:
        if self._versions:
            self._wake.set()

    def retry(self, *, crd_changed: bool) -> None:
        """Look again for a kind that was not installed. Without `crd_changed`, its CRD only may have."""
        if crd_changed:
            self._quick_retries = _TRIES_AFTER_NEW_CRD
            self._backoff.reset()
        if self._missing or crd_changed:
            self._wake.set()

    def _run(self) -> None:
        while not self.forbidden:
            self._wake.clear()
            scopes = self.scopes
            if self._context.closed.is_set():
                return
            self._drop(self._reported - scopes)
            if not scopes:
                return
            try:
                self._catch_up(scopes)
                if self._context.watching.is_set():
                    self._follow()
                else:
                    self._wake.wait()
            except ApiError as error:
                log.info("Reading %s failed: %s", self.query, error)
                self._recover(error, scopes)
            except Exception as error:  # A dead thread would leave its kind looking fresh for ever.
                log.exception("Reading %s failed", self.query)
                message = (
                    f"Reading failed because of a bug in olmconsole ({type(error).__name__}). Use --debug for details."
                )
                self._recover(ApiError(0, "Internal", message), scopes)

    def _drop(self, scopes: set[Scope]) -> None:
        for namespace in filter(None, scopes):
            self._cache.clear_coverage(self.query.kind, namespace)
            self._cache.keep_only(self.query.kind, namespace, (), self.query.labels)
            self._versions.pop(namespace, None)
        self._reported -= scopes
        self._stale -= scopes
        if scopes:
            self._context.changed.set()

    def _catch_up(self, scopes: frozenset[Scope]) -> None:
        if self._stale:
            self._probe()
        query, cache = self.query, self._cache
        for scope in sorted(self._stale | (scopes - self._versions.keys()), key=str):
            with self._context.list_slots:
                if self._context.closed.is_set():
                    return
                listed = self._context.cluster.reader.list(
                    query._replace(namespace=scope),
                    lambda document: cache.put(document, query.labels),
                    self._versions.get(scope, ANY_VERSION),
                    retry=scope not in self._reported,
                )
            cache.keep_only(query.kind, scope, set(listed.items), query.labels)
            self._versions[scope] = listed.version
            self._stale.discard(scope)
            self._missing = False
            self._report(scope, Read.COMPLETE)

    def _probe(self) -> None:
        """Spare a suffering server the list until it will serve a watch."""
        try:
            self._open().close()
        except ApiError as error:
            if error.status != 410:
                raise

    def _open(self) -> Watch:
        intervals = self._context.intervals
        seconds = intervals.sentinel_watch if self.query.kind in _LIVENESS_KINDS else intervals.watch
        return self._context.cluster.reader.watch(
            self.query._replace(namespace=None if self._wide else next(iter(self._versions))),
            min(self._versions.values(), key=version_order),
            round(seconds * random.uniform(0.8, 1)),
            intervals.grace,
        )

    def _follow(self) -> None:
        if self._wake.is_set():
            return
        began, reached, watch = time.monotonic(), "", None
        try:
            self._watch = watch = self._open()
            self._watched = True
            for event in () if self._wake.is_set() else watch:
                self._apply(event)
                reached = version_of(event.object)
                if self._wake.is_set():
                    break
            if not self._wake.is_set():
                self._cache.heartbeat()
        except ApiError as error:
            if watch and error.reason == errors.SILENT:
                self._context.mark_stale()
            elif error.reason != errors.BROKEN:
                raise
        finally:
            self._watch = None
            if watch:
                watch.close()
            for scope, version in self._versions.items():
                self._versions[scope] = max(version, reached, key=version_order)
        self._check_ending(healthy=bool(reached or (watch and time.monotonic() - began > 0.5)))

    def _check_ending(self, *, healthy: bool) -> None:
        if self._marked_stale:
            raise ApiError(0, errors.SILENT, "The server has stopped answering.")
        if healthy:
            self._false_starts = 0
            self._backoff.reset()
        elif not self._wake.is_set():
            self._false_starts += 1
            if self._false_starts > 1:
                raise ApiError(0, errors.BROKEN, "The watch keeps ending as soon as it opens.")

    def _apply(self, event: WatchEvent) -> None:
        document, part = event.object, self.query.labels
        if event.type == "BOOKMARK":
            self._cache.heartbeat()
        elif not self._is_newer(document):
            pass
        elif event.type != "DELETED":
            self._cache.put(document, part)
        elif self._has_only_moved(document):
            self._cache.move(key_of(document), part)
        else:
            self._cache.delete(document, part)

    def _is_newer(self, document: Json) -> bool:
        if None in self._versions:
            return True
        listed = self._versions.get(Fields(document.get("metadata")).text("namespace"))
        return listed is not None and version_order(version_of(document)) > version_order(listed)

    def _has_only_moved(self, document: Json) -> bool:
        """An upgrade of OLM labels the old copies, and each is then "deleted" from the originals."""
        metadata = Fields(document.get("metadata"))
        if self.query.kind != kinds.CSV or self.query.metadata_only or metadata.text("deletionTimestamp"):
            return False
        with contextlib.suppress(ApiError):
            present = Fields(self._context.cluster.get(key_of(document)))
            return present.at("metadata").text("uid") == metadata.text("uid")
        return False

    def _recover(self, error: ApiError, scopes: frozenset[Scope]) -> None:
        """Say what is known now, and wait until it is time to try again."""
        self._marked_stale = False
        if self._context.closed.is_set():
            return
        if error.status == 403 and self._should_split():
            if None in scopes:
                self._cache.set_coverage(self.query.kind, None, Read.FORBIDDEN, error.message, self.query.labels)
            self.forbidden = True
            self._context.changed.set()
            return
        if error.status == 404:
            for scope in self._versions:
                self._cache.keep_only(self.query.kind, scope, (), self.query.labels)
            self._versions.clear()
        self._stale, self._missing = set(self._versions), error.status == 404
        for scope in scopes:
            self._report(scope, Read.STALE if scope in self._stale else unread_status(error), str(error))
        # Not on `_wake`: nothing may cut short the pause that the server has asked for.
        self._context.closed.wait(error.retry_after if isinstance(error, StatusError) else 0)
        if error.status == 404 and not self._quick_retries:
            self._wake.wait()
        elif error.status == 403 and not self._watched:
            self._wake.wait(self._context.intervals.forbidden_pause)
        else:
            self._quick_retries = max(0, self._quick_retries - 1)
            self._wake.wait(self._backoff.next())

    def _should_split(self) -> bool:
        # A server that has just started also says 403, until it has loaded its roles.
        proven = self._watched or None in self._versions
        return self._wide and not proven and kinds.KINDS[self.query.kind].namespaced

    def _report(self, scope: Scope, status: Read, detail: str = "") -> None:
        detail = "" if status is Read.NOT_INSTALLED else detail
        self._cache.set_coverage(self.query.kind, scope, status, detail, self.query.labels)
        self._reported.add(scope)
        self._context.changed.set()
