"""The bounded timeline of a session, for the cluster or for one operator."""

import heapq
import threading
from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct, structs

from console.model import kinds
from console.model.csv import Csv
from console.model.events import Change, Checkpoint, Event, Opened, Restore, Synced
from console.model.kinds import Key
from console.model.platform import KubeEvent
from console.model.text import elided
from console.olm.v1.ownership import REVISION_KINDS
from console.state.store import Store
from console.timeline.changes import change_entries, creation_entry, deletion_entry, observed_changes
from console.timeline.entry import TimelineEntry
from console.timeline.past import event_entry, past_entries
from console.timeline.relations import parent_links, was_just_created, with_descendants

MOST_ENTRIES = 10_000
MOST_AN_OBJECT = 300  # So that one object in a loop does not push out the entries of the rest.
_LONGEST_TEXT = 600

_OLM_KINDS = {
    *(kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.OPERATOR_CONDITION, kinds.OPERATOR_GROUP),
    *(kinds.CATALOG_SOURCE, kinds.CLUSTER_EXTENSION, kinds.CLUSTER_CATALOG, *REVISION_KINDS),
}
_FOLLOWED = _OLM_KINDS | {kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD, kinds.JOB}


class _ObjectTimeline(Struct, frozen=True):
    """The entries for one name, across re-creations. Frozen, so that a replay's checkpoints can share it."""

    entries: tuple[TimelineEntry, ...] = ()
    parents: frozenset[Key] = frozenset()
    uid: str = ""


class Timeline:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._objects: OrderedDict[Key, _ObjectTimeline] = OrderedDict()  # The longest untouched first.
        self._repairs: Sequence[TimelineEntry] = ()
        self._size = 0
        self._synced = False
        self.version = 0

    def observe(self, event: Event, store: Store) -> None:
        with self._lock:
            if isinstance(event, Change):
                self._note(event, store)
            elif isinstance(event, Synced):
                self._synced = True
            elif isinstance(event, Opened):
                self._objects.clear()
                self._size, self._synced = 0, False
                self.version += 1
            elif isinstance(event, Checkpoint):
                event.states[self] = self._objects.copy(), self._size
            elif isinstance(event, Restore):
                objects, self._size = event.checkpoint.states[self]
                self._objects = objects.copy()
                self.version += 1

    def set_repairs(self, entries: Sequence[TimelineEntry]) -> None:
        with self._lock:
            self._repairs = entries
            self.version += 1

    def entries(self, keys: Collection[Key] | None = None, most: int = 500) -> list[TimelineEntry]:
        """Return the latest entries, oldest first. With `keys`, only for those objects and their descendants."""
        with self._lock:
            wanted = None if keys is None else self._with_descendants(keys)
            timelines = (timeline for key, timeline in self._objects.items() if wanted is None or key in wanted)
            entries = [entry for timeline in timelines for entry in timeline.entries]
            entries += (entry for entry in self._repairs if wanted is None or entry.key in wanted)
        newest = heapq.nlargest(most, enumerate(entries), key=lambda pair: (pair[1].time, pair[0]))
        return [entry for _, entry in reversed(newest)]

    def _with_descendants(self, keys: Collection[Key]) -> set[Key]:
        parents = ((key, timeline.parents or _guessed_parents(key)) for key, timeline in self._objects.items())
        return with_descendants(keys, ((key, parent) for key, found in parents for parent in found))

    def _note(self, change: Change, store: Store) -> None:
        record, key = change.record, change.record.key
        before = store.records.get(key)
        if isinstance(record, KubeEvent):
            if change.type != "DELETED" and record != before and record.about.kind in _FOLLOWED:
                self._add(record.about, [event_entry(record, change.time)])
            return
        if key.kind not in _FOLLOWED or (isinstance(record, Csv) and record.is_copy):
            return
        former_uid = before.uid if before else self._objects[key].uid if key in self._objects else ""
        entries: Iterable[TimelineEntry] = ()
        if change.type == "DELETED":
            self._add(key, [deletion_entry(change)])
            return
        if before and (before.uid == record.uid or not (before.uid and record.uid)):
            if found := observed_changes(before, record):
                entries = change_entries(change, store.document(key) or {}, found)
        elif former_uid and former_uid == record.uid:
            pass  # It has come back into view.
        elif former_uid or (self._synced and was_just_created(change)):
            entries = [creation_entry(change, former_uid)]
        else:
            entries = past_entries(record)
        self._add(key, entries, uid=record.uid)
        for child, parent in parent_links(record):
            self._add(child, parents=[parent])

    def _add(self, key: Key, entries: Iterable[TimelineEntry] = (), parents: Iterable[Key] = (), uid: str = "") -> None:
        self._size += key not in self._objects
        held = self._objects.pop(key, _ObjectTimeline())
        added = tuple(structs.replace(entry, text=elided(entry.text, _LONGEST_TEXT)) for entry in entries)
        kept = (held.entries + added)[-MOST_AN_OBJECT:]
        self._objects[key] = _ObjectTimeline(kept, held.parents.union(parents), uid or held.uid)
        self._size += len(kept) - len(held.entries)
        self.version += len(added)
        while self._size > MOST_ENTRIES:
            self._size -= 1 + len(self._objects.popitem(last=False)[1].entries)


def _guessed_parents(key: Key) -> list[Key]:
    """Guess the Deployment of a pod or ReplicaSet from its name. An Event can be about one that was never seen."""
    suffixes = {kinds.REPLICA_SET: 1, kinds.POD: 2}.get(key.kind)
    return [Key(kinds.DEPLOYMENT, key.namespace, key.name.rsplit("-", suffixes)[0])] if suffixes else []
