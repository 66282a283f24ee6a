"""The base of every simulated controller: what wakes it, and how it writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import ClassVar

from console.demo.cache import CachedObject, InformerCache
from console.demo.documents import difference, digest, filled, manifest, merged, pointer
from console.demo.world import World
from console.model import kinds, names
from console.model.clock import format_time
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.record import Record


class Controller(ABC):
    """Level-triggered: a change queues a unit of work, usually a namespace, which is reconciled whole."""

    WRITER: ClassVar[str]  # The field manager.
    WATCHES: ClassVar[tuple[str, ...]]  # Empty for every kind.
    PROCESS: ClassVar[str] = ""  # The `app` label of the pod without which it does not run.
    DELAY: ClassVar[float] = 0.2

    def __init__(
        self, world: World, cache: InformerCache, cluster: Cluster, schedule: Callable[[str, float], None]
    ) -> None:
        self.world = world
        self.cache = cache
        self.cluster = cluster
        self.schedule = schedule
        self.start()

    def start(self) -> None:  # noqa: B027
        """Set up what the process holds in memory, and so loses when its pod restarts."""

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        """The work that a change calls for. The owner labels place a cluster-scoped object."""
        namespace = entry.key.namespace or entry.labels.get(names.OWNER_NAMESPACE)
        return (namespace,) if namespace else ()

    @abstractmethod
    def reconcile(self, work: str, /) -> None:
        """An ApiError ends the pass, which is tried again later."""

    @property
    def now(self) -> float:
        return self.world.clock.now()

    @property
    def timestamp(self) -> str:
        return format_time(self.now)

    def elapsed(self, work: str, since: float | None, seconds: float) -> bool:
        """Whether that long has passed. If not, the work comes up again when it has."""
        due = (since or self.now) + seconds * self.world.pace
        if self.now < due:
            self.schedule(work, due)
        return self.now >= due

    def create(self, document: Json) -> CachedObject:
        return self._saw(self.cluster.create(document))

    def ensure(self, document: Json) -> CachedObject:
        """Create the object unless it exists."""
        return self.cache.entry(key_of(document)) or self.create(document)

    def put(self, document: Json) -> CachedObject:
        """Create the object, or lay the document over it."""
        key = key_of(document)
        return self.patch(key, document) if self.cache.entry(key) else self.create(document)

    def patch(self, key: Key, patch: Json, *, status: bool = False) -> CachedObject:
        """Conflicts, as an update does, if the cache is behind."""
        entry = self.cache.entry(key)
        if entry is None:
            raise ApiError(404, "NotFound", f"{key} not found")
        if merged(entry.document, patch) == entry.document:
            return entry
        guard = patch.get("metadata", {}) | {"resourceVersion": str(entry.version)}
        return self._saw(self.cluster.patch(key, patch | {"metadata": guard}, status=status))

    def status_of(self, record: Record) -> Json:
        return dict(self.cache.document(record).get("status", {}))

    def set_status(self, record: Record, status: Json) -> None:
        if change := difference(self.status_of(record), status):
            self.patch(record.key, {"status": change}, status=True)

    def condition(self, record: Record, type: str, holds: bool, reason: str = "", message: str = "") -> Json:
        """A condition, which keeps the time of its last transition while its status stays."""
        status = str(holds)
        before = (condition for condition in self.status_of(record).get("conditions", ()) if condition["type"] == type)
        since = next(
            (condition.get("lastTransitionTime") for condition in before if condition["status"] == status), None
        )
        fields = {"type": type, "status": status, "reason": reason, "message": message}
        return filled(fields | {"lastTransitionTime": since or self.timestamp})

    def delete(self, key: Key) -> None:
        entry = self.cache.entry(key)
        if entry and "deletionTimestamp" not in entry.metadata:
            try:
                self.cluster.delete(key, uid=entry.metadata["uid"], propagation=None)
            except ApiError as error:
                if error.status != 404:
                    raise

    def drop_finalizer(self, entry: CachedObject, finalizer: str) -> None:
        left = [name for name in entry.metadata["finalizers"] if name != finalizer]
        self.patch(entry.key, {"metadata": {"finalizers": left or None}})

    def announce(self, about: Record, reason: str, message: str, *, warning: bool = False) -> None:
        """Record a Kubernetes Event. A repeat is counted on the first, and a lost one is no loss."""
        key = Key(kinds.EVENT, about.namespace, f"{about.name}.{digest((about.uid, reason, message), 16)}")
        before = entry.document if (entry := self.cache.entry(key)) else {}
        event = manifest(
            *key,
            involvedObject=pointer(about.key, uid=about.uid),
            type="Warning" if warning else "Normal",
            reason=reason,
            message=message,
            source={"component": self.PROCESS or self.WRITER},
            count=before.get("count", 0) + 1,
            firstTimestamp=before.get("firstTimestamp", self.timestamp),
            lastTimestamp=self.timestamp,
        )
        with suppress(ApiError):
            self.put(event)

    def log(self, message: str, level: str = "info", **fields: str) -> None:
        """Write to the log of the OLM pod that this controller runs in."""
        if pod := self.world.olm_pods.get(self.PROCESS):
            quoted = message.replace('"', '\\"')
            pairs = "".join(f" {name}={value}" for name, value in sorted(fields.items()))
            self.world.logs[pod].append(f'time="{self.timestamp}" level={level} msg="{quoted}"{pairs}')

    def _saw(self, document: Json) -> CachedObject:
        entry = CachedObject(document)
        self.cache.apply(entry)
        return entry


class OlmOperator(Controller):
    WRITER = "olm"
    PROCESS = names.OLM_OPERATOR


class CatalogOperator(Controller):
    WRITER = "catalog"
    PROCESS = names.CATALOG_OPERATOR


class BuiltIn(Controller):
    WRITER = "kube-controller-manager"
    DELAY = 0.05
