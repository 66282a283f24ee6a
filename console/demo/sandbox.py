"""The in-memory cluster with all its controllers, on a clock that moves when it is told to."""

import threading
import time
from collections.abc import Callable

from console.demo.controller import Controller
from console.demo.controllers.simulated import SIMULATED
from console.demo.server.client import MemoryCluster
from console.demo.server.collector import GarbageCollector
from console.demo.server.deployments import Deployments
from console.demo.server.pods import Jobs, ReplicaSets
from console.demo.server.storage import Storage
from console.demo.simulation import Simulation
from console.demo.world import World

_CONTROLLERS: tuple[type[Controller], ...] = (GarbageCollector, Deployments, ReplicaSets, Jobs, *SIMULATED)


class Sandbox:
    """This is its own Clock: sleeping runs the controllers, and takes no time, until `release`."""

    def __init__(self, start: float) -> None:
        self._now: float | None = start
        self._stepping = threading.Lock()
        self.storage = Storage(self)
        self.world = World(self)
        self.simulation = Simulation(self.world, lambda writer: MemoryCluster(self.storage, writer), _CONTROLLERS)
        self.storage.watchers.append(self.simulation.feed)
        self.after_sleep: Callable[[], None] = lambda: None

    def now(self) -> float:
        return self._now or time.time()

    def sleep(self, seconds: float) -> None:
        if self._now is None:
            time.sleep(seconds)
            return
        with self._stepping:
            end = self._now + max(seconds, 0)
            while (due := self.simulation.step()) <= end:
                self._now = due
            self._now = end
        self.after_sleep()

    def release(self) -> None:
        """Follow the real clock from here on. Someone must then run the simulation."""
        self._now = None
