"""The controllers' cache of the cluster, as an informer keeps it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar, cast

from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.record import Record

R = TypeVar("R", bound=Record)


class CachedObject:
    """One version of one object. Its document is shared, and never changed."""

    def __init__(self, document: Json) -> None:
        self.document = document
        self.key = key_of(document)
        self.metadata: Json = document["metadata"]
        self.labels: dict[str, str] = self.metadata.get("labels", {})
        self.version = int(self.metadata["resourceVersion"])

    @cached_property
    def record(self) -> Record | None:
        return parse_record(self.document)


class InformerCache:
    def __init__(self, changed: Callable[[CachedObject | None, CachedObject | None], None]) -> None:
        """`changed` gets the old and the new version of each object that changes."""
        self._changed = changed
        self._kinds: defaultdict[str, dict[Key, CachedObject]] = defaultdict(dict)
        self._by_namespace: defaultdict[tuple[str, str], dict[Key, CachedObject]] = defaultdict(dict)

    def apply(self, entry: CachedObject, *, deleted: bool = False) -> None:
        """A controller's own write arrives twice, and the watch's echo of it may come late."""
        key = entry.key
        old = self.entry(key)
        if old and (entry.version < old.version or (entry.version == old.version and not deleted)):
            return
        for index in (self._kinds[key.kind], self._by_namespace[key.kind, key.namespace]):
            if deleted:
                index.pop(key, None)
            else:
                index[key] = entry
        self._changed(old, None if deleted else entry)

    def entry(self, key: Key) -> CachedObject | None:
        return self._kinds[key.kind].get(key)

    def entries(self, kind: str, namespace: str | None = None) -> list[CachedObject]:
        return list((self._kinds[kind] if namespace is None else self._by_namespace[kind, namespace]).values())

    def everything(self, namespace: str | None = None) -> Iterator[CachedObject]:
        for kind in list(self._kinds):
            yield from self.entries(kind, namespace)

    def document(self, record: Record) -> Json:
        return self._kinds[record.KIND][record.key].document

    def record(self, key: Key) -> Record | None:
        entry = self.entry(key)
        return entry.record if entry else None

    def get(self, type: type[R], namespace: str, name: str) -> R | None:
        return cast(R | None, self.record(Key(type.KIND, namespace, name)))

    def all(self, type: type[R], namespace: str | None = None) -> list[R]:
        return [cast(R, entry.record) for entry in self.entries(type.KIND, namespace)]

    def owned(self, type: type[R], owner: Record) -> list[R]:
        neighbours = self.all(type, owner.namespace)
        return [neighbour for neighbour in neighbours if any(ref.uid == owner.uid for ref in neighbour.meta.owners)]

    def namespaces_with(self, kind: str) -> list[str]:
        return list(dict.fromkeys(key.namespace for key in self._kinds[kind]))
