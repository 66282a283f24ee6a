"""The objects of the in-memory cluster, and the watch on them."""

import hashlib
import threading
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable

from console.demo.documents import digest
from console.model.clock import Clock
from console.model.events import ChangeType
from console.model.fields import Json
from console.model.kinds import Key


class Storage:
    """Stored documents are never changed, so watchers may keep them. Hold `lock` across a request."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.lock = threading.RLock()
        self.watchers: list[Callable[[ChangeType, Json], None]] = []  # Called under the lock.
        self._kinds: defaultdict[str, dict[Key, Json]] = defaultdict(dict)
        self._version = 0
        self._drawn: Counter[Key] = Counter()

    def get(self, key: Key) -> Json | None:
        return self._kinds[key.kind].get(key)

    def of_kind(self, kind: str) -> list[Json]:
        return [document for _, document in sorted(self._kinds[kind].items())]

    def write(self, type: ChangeType, key: Key, document: Json) -> Json:
        self._version += 1
        document = document | {"metadata": document["metadata"] | {"resourceVersion": str(self._version)}}
        if type == "DELETED":
            del self._kinds[key.kind][key]
        else:
            self._kinds[key.kind][key] = document
        for watcher in self.watchers:
            watcher(type, document)
        return document

    def new_uid(self, key: Key) -> str:
        return str(uuid.UUID(bytes=hashlib.shake_128(self._seed(key).encode()).digest(16), version=4))

    def new_name(self, prefix: Key) -> str:
        return prefix.name[:58] + digest(self._seed(prefix), 5)

    def _seed(self, key: Key) -> str:
        """Counted for each name, so that one more object in a scenario changes no other's UID."""
        self._drawn[key] += 1
        return f"{key} {self._drawn[key]}"
