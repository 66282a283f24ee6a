"""What has been emitted so far, so that a new list becomes just the differences."""

import threading
from collections.abc import Collection
from typing import NamedTuple

from msgspec import structs

from console.kube.reader import version_of, version_order
from console.model.clock import Clock
from console.model.events import Change, Covered, Emit, Heartbeat, Read, change
from console.model.fields import Json
from console.model.kinds import Key

_WORST_FIRST = (Read.STALE, Read.FAILED, Read.FORBIDDEN, Read.PARTIAL, Read.NOT_INSTALLED, Read.COMPLETE)
_HEARTBEAT = 1.0


class _Cached(NamedTuple):
    change: Change
    version: str
    part: str


class Cache:
    """A kind may be read in parts, each named by its label selector, and objects move between them."""

    def __init__(self, emit: Emit, clock: Clock) -> None:
        self._emit = emit
        self._clock = clock
        self._lock = threading.Lock()
        self._entries: dict[str, dict[str, dict[Key, _Cached]]] = {}  # By kind and namespace.
        self._parts: dict[str, set[str]] = {}
        self._reads: dict[tuple[str, str | None], dict[str, tuple[Read, str]]] = {}
        self._last_heartbeat = 0.0
        self.objects_read = 0

    def add_part(self, kind: str, part: str) -> None:
        self._parts.setdefault(kind, set()).add(part)

    def put(self, document: Json, part: str = "") -> Key | None:
        added, version = change(self._clock.now(), "ADDED", document), version_of(document)
        if added is None:
            return None
        key = added.record.key
        with self._lock:
            self.objects_read += 1
            known = self._find(key)
            if known and _is_outdated(known, added, version, part):
                return key
            if known and known.change.record.uid != added.record.uid:
                self._remove(known.change)
            elif known:
                added = structs.replace(added, type="MODIFIED")
            self._emit(added)  # First: if it raises, the next list must not take the object for known.
            self._entries.setdefault(key.kind, {}).setdefault(key.namespace, {})[key] = _Cached(added, version, part)
        return key

    def delete(self, document: Json, part: str) -> None:
        if last := change(0, "DELETED", document):
            with self._lock:
                known = self._find(last.record.key)
                if known and known.part == part:
                    self._remove(last)

    def move(self, key: Key, part: str) -> None:
        """The object has left this part for the other, whose own word of it is on its way."""
        with self._lock:
            if (known := self._find(key)) and known.part == part:
                other = min(self._parts[key.kind] - {part})
                self._entries[key.kind][key.namespace][key] = known._replace(part=other)

    def keep_only(self, kind: str, namespace: str | None, keys: Collection[Key | None], part: str = "") -> None:
        with self._lock:
            by_namespace = self._entries.get(kind, {})
            for bucket in list(by_namespace.values()) if namespace is None else [by_namespace.get(namespace, {})]:
                for key, entry in list(bucket.items()):
                    if entry.part == part and key not in keys:
                        self._remove(entry.change)

    def set_coverage(self, kind: str, namespace: str | None, status: Read, detail: str = "", part: str = "") -> None:
        """A kind is as well read as its worst part."""
        with self._lock:
            before = self.coverage(kind, namespace)
            self._reads.setdefault((kind, namespace), {})[part] = (status, detail)
            after = self.coverage(kind, namespace)
            if after and after != before:
                self._emit(Covered(self._clock.now(), kind, namespace, *after))

    def clear_coverage(self, kind: str, namespace: str) -> None:
        """From now on the namespace is known only as well as all others are."""
        with self._lock:
            if self._reads.pop((kind, namespace), None):
                general = self.coverage(kind, None) or (Read.NOT_COLLECTED, "")
                self._emit(Covered(self._clock.now(), kind, namespace, *general))

    def coverage(self, kind: str, namespace: str | None) -> tuple[Read, str] | None:
        """None until every part has been tried."""
        reads = list(self._reads.get((kind, namespace), {}).values())
        if len(reads) < len(self._parts.get(kind, [""])):
            return None
        return min(reads, key=lambda read: _WORST_FIRST.index(read[0]))

    def heartbeat(self) -> None:
        now = self._clock.now()
        if now >= self._last_heartbeat + _HEARTBEAT:
            self._last_heartbeat = now
            self._emit(Heartbeat(now))

    def _find(self, key: Key) -> _Cached | None:
        return self._entries.get(key.kind, {}).get(key.namespace, {}).get(key)

    def _remove(self, last: Change) -> None:
        self._emit(structs.replace(last, time=self._clock.now(), type="DELETED"))
        key = last.record.key
        by_namespace = self._entries[key.kind]
        del by_namespace[key.namespace][key]
        if not by_namespace[key.namespace]:
            del by_namespace[key.namespace]


def _is_outdated(known: _Cached, added: Change, version: str, part: str) -> bool:
    if known.part != part:
        # Two watches keep no common order.
        return version_order(version) < version_order(known.version)
    # PackageManifests have no versions.
    return version == known.version and (bool(version) or added.body == known.change.body)
