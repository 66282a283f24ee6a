"""The garbage collector, and the emptying of a deleted namespace."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import BuiltIn
from console.demo.server.client import FOREGROUND, NAMESPACE_CONTENT, ORPHAN
from console.demo.variants import Variant
from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Owner


class GarbageCollector(BuiltIn):
    WATCHES = ()

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        if entry.key.kind == kinds.NAMESPACE:
            return (entry.key.name,)
        if gone or "deletionTimestamp" in entry.metadata or self._kept_owners(entry) != _owners(entry):
            return (entry.key.namespace,)
        return ()

    def reconcile(self, namespace: str) -> None:
        if self.world.faulty(Variant.COLLECTOR_DOWN, namespace):
            return
        entries = list(self.cache.everything(namespace))
        for entry in entries:
            if "deletionTimestamp" in entry.metadata:
                self._finalize(entry)
            elif (kept := self._kept_owners(entry)) != _owners(entry):
                if kept:
                    self._set_owners(entry, kept)
                else:
                    self.delete(entry.key)
        place = self.cache.entry(Key(kinds.NAMESPACE, "", namespace))
        if place and NAMESPACE_CONTENT in place.metadata.get("finalizers", ()):
            for entry in entries:
                self.delete(entry.key)
            if not entries:
                self.drop_finalizer(place, NAMESPACE_CONTENT)

    def _kept_owners(self, entry: CachedObject) -> list[Json]:
        """An owner with another UID is absent. One whose kind is not served stops all judgement."""
        references = _owners(entry)
        kept = []
        for reference in references:
            owner = Owner.parse(Fields(reference), entry.key.namespace)
            live = self.cache.entry(owner.key)
            if not owner.known and live is None:
                return references
            if live and live.metadata["uid"] == owner.uid and FOREGROUND not in live.metadata.get("finalizers", ()):
                kept.append(reference)
        return kept

    def _finalize(self, entry: CachedObject) -> None:
        uid, finalizers = entry.metadata["uid"], entry.metadata.get("finalizers", ())
        links = [
            (dependent, reference)
            for dependent in self.cache.everything(entry.key.namespace or None)
            for reference in _owners(dependent)
            if reference["uid"] == uid
        ]
        if ORPHAN in finalizers:
            for dependent, reference in links:
                self._set_owners(dependent, [owner for owner in _owners(dependent) if owner != reference])
            self.drop_finalizer(entry, ORPHAN)
        elif FOREGROUND in finalizers and not any(reference.get("blockOwnerDeletion") for _, reference in links):
            self.drop_finalizer(entry, FOREGROUND)

    def _set_owners(self, entry: CachedObject, owners: list[Json]) -> None:
        self.patch(entry.key, {"metadata": {"ownerReferences": owners or None}})


def _owners(entry: CachedObject) -> list[Json]:
    owners: list[Json] = entry.metadata.get("ownerReferences", [])
    return owners
