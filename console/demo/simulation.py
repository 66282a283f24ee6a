"""The work queue that feeds the controllers, in simulated time or in a thread."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial

from console.demo.cache import CachedObject, InformerCache
from console.demo.controller import Controller
from console.demo.world import World
from console.model import kinds, names
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.events import ChangeType
from console.model.fields import Json
from console.model.kinds import Key
from console.model.workloads import Pod

_RETRY_SECONDS = 1.0
_LONGEST_WAIT = 2.0


class Simulation:
    def __init__(
        self, world: World, connect: Callable[[str], Cluster], controllers: Iterable[type[Controller]]
    ) -> None:
        """`connect` gives a client that writes under the given name."""
        self.world = world
        self.cache = InformerCache(self._changed)
        self._inbox: deque[tuple[ChangeType, Json] | Key] = deque()
        self._queue: dict[tuple[int, str], float] = {}
        self._wake = threading.Event()
        self._stopped = False
        self._controllers = [
            controller_type(world, self.cache, connect(controller_type.WRITER), partial(self._schedule, index))
            for index, controller_type in enumerate(controllers)
        ]

    def feed(self, type: ChangeType, document: Json) -> None:
        """Take a watch event, from any thread."""
        self._inbox.append((type, document))
        self._wake.set()

    def disturb(self, key: Key) -> None:
        """Have an object looked at again, because the world around the cluster has changed."""
        self._inbox.append(key)
        self._wake.set()

    def step(self) -> float:
        """Do the next piece of work that is due. Returns when to step again."""
        self._read_inbox()
        if not self._queue:
            return math.inf
        index, work = item = min(self._queue, key=self._queue.__getitem__)
        now = self.world.clock.now()
        if self._queue[item] > now:
            return self._queue[item]
        del self._queue[item]
        controller = self._controllers[index]
        if not controller.PROCESS or controller.PROCESS in self.world.olm_pods:
            try:
                controller.reconcile(work)
            except ApiError as error:
                controller.log(f"sync {work} failed: {error.message}", "warning")
                self._schedule(index, work, now + _RETRY_SECONDS * self.world.pace)
        return now

    def run(self, on_idle: Callable[[], None] = lambda: None) -> None:
        """Keep up with a clock that runs by itself, until stopped."""
        while not self._stopped:
            self._wake.clear()
            if (wait := self.step() - self.world.clock.now()) > 0:
                on_idle()
                self._wake.wait(min(wait, _LONGEST_WAIT))

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()

    def _read_inbox(self) -> None:
        while self._inbox:
            item = self._inbox.popleft()
            if isinstance(item, Key):
                self._changed(None, self.cache.entry(item))
            else:
                self.cache.apply(CachedObject(item[1]), deleted=item[0] == "DELETED")

    def _schedule(self, index: int, work: str, due: float) -> None:
        self._queue[index, work] = min(due, self._queue.get((index, work), due))

    def _changed(self, old: CachedObject | None, new: CachedObject | None) -> None:
        if (entry := new or old) is None:
            return
        process = entry.labels.get("app") if entry.key.kind == kinds.POD else None
        if process in (names.OLM_OPERATOR, names.CATALOG_OPERATOR):
            self._follow(process)
        for index in range(len(self._controllers)):
            self._notify(index, entry, gone=new is None)
            if old and new and old.labels != new.labels:
                self._notify(index, old, gone=False)

    def _notify(self, index: int, entry: CachedObject, *, gone: bool) -> None:
        controller = self._controllers[index]
        if not controller.WATCHES or entry.key.kind in controller.WATCHES:
            for work in controller.affected(entry, gone=gone):
                self._schedule(index, work, self.world.clock.now() + controller.DELAY * self.world.pace)

    def _follow(self, process: str) -> None:
        """One of OLM's processes runs while its pod is ready. A new pod starts afresh, and resyncs."""
        running = [pod.uid for pod in self.cache.all(Pod) if pod.meta.labels.get("app") == process and pod.ready]
        if self.world.olm_pods.get(process) in running:
            return
        self.world.olm_pods.pop(process, None)
        if running:
            self.world.olm_pods[process] = running[0]
            for index, controller in enumerate(self._controllers):
                if process == controller.PROCESS:
                    controller.start()
                    for entry in self.cache.everything():
                        self._notify(index, entry, gone=False)
