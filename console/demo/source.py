"""The demo as a source of events."""

import threading
import time
from collections import deque

from console.demo.logs import SimulatedLog
from console.demo.names import SCENARIOS
from console.demo.sandbox import Sandbox
from console.demo.scenarios import definitions
from console.demo.server.client import MemoryCluster
from console.demo.server.dynamic import MemoryDynamicClient
from console.model import events
from console.model.clock import Clock
from console.model.errors import CannotProceed
from console.model.events import ChangeType, Covered, Emit, Event, Heartbeat, Opened, Read, SourceInfo, Synced, Timing
from console.model.fields import Json
from console.model.images import Images
from console.model.kinds import KINDS, Key
from console.model.logs import LogStream
from console.model.parsing import RECORD_TYPES, parse_record
from console.model.workloads import Pod

EMPTY = "empty"  # OLM and its catalogs alone, for tests to build on.
MANUAL_START = 1772359200.0  # 2026-03-01T10:00:00Z
_CLUSTER_AGE = 3 * 86400
_HEARTBEAT_SECONDS = 1.0


class DemoSource:
    """With `realtime=False` there is no thread: only `clock.sleep` moves time, and every run is the same."""

    def __init__(self, scenario: str | None = None, *, readonly: bool = False, realtime: bool = True) -> None:
        if scenario not in (None, EMPTY, *SCENARIOS):
            raise CannotProceed(
                f"The demo has no scenario {scenario!r}.", f"Available scenarios: {', '.join(SCENARIOS)}."
            )
        self._name = scenario
        self._realtime = realtime
        self._opening = time.time() if realtime else MANUAL_START
        self._sandbox = sandbox = Sandbox(self._opening - _CLUSTER_AGE)
        self._outbox: deque[Event] = deque()
        self._emitting = threading.Lock()
        self._emit: Emit | None = None
        self._last_heartbeat = 0.0
        self._thread = threading.Thread(target=sandbox.simulation.run, args=(self._beat,), name="demo", daemon=True)
        self.clock: Clock = sandbox
        self.cluster = MemoryCluster(sandbox.storage, "olmconsole", readonly=readonly, after_write=self._flush)
        self.dynamic = MemoryDynamicClient(self.cluster)
        self.catalogs = sandbox.world.registry
        kubectl = MemoryCluster(sandbox.storage, "kubectl", after_write=self._flush)
        self.admin = definitions.ScenarioAdmin(kubectl, sandbox.world, sandbox.simulation.disturb)

    def start(self, emit: Emit) -> None:
        """The first view is the cluster before its trouble. The minutes since follow at once."""
        flags = (f"--scenario {self._name}" if self._name else "--demo",)
        emit(Opened(SourceInfo("demo", self.cluster.name, Timing.LIVE, user="admin", flags=flags)))
        scenario = (
            definitions.DEFAULT
            if self._name is None
            else definitions.DEFINITIONS.get(self._name, definitions.Scenario(()))
        )
        self.admin.install_olm()
        if scenario.faults:
            definitions.install_bystanders(self.admin)
        cause_faults = self.admin.set_up(scenario)
        if scenario.faults:
            definitions.create_tenants(self.admin)
        self.admin.namespace("kube-system")
        self._run_until(self._opening - scenario.age)
        self._list_and_watch()
        cause_faults()
        self._run_until(self._opening)
        self._emit = emit
        if self._realtime:
            self._sandbox.release()
        self._sandbox.after_sleep = self._beat
        self._beat()
        if self._realtime:
            self._thread.start()

    def open_images(self) -> Images:
        return self._sandbox.world.registry

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> LogStream:
        record = parse_record(self.cluster.get(pod))
        if not isinstance(record, Pod):
            raise CannotProceed(f"{pod} no longer exists.")
        return SimulatedLog(self._sandbox.world, record, container, previous=previous, follow=self._realtime)

    def close(self) -> None:
        self._emit = None
        self._sandbox.simulation.stop()

    def _run_until(self, moment: float) -> None:
        self.clock.sleep(moment - self.clock.now())

    def _list_and_watch(self) -> None:
        storage = self._sandbox.storage
        for kind in filter(RECORD_TYPES.__contains__, KINDS):
            for document in storage.of_kind(kind):
                self._changed("ADDED", document)
            self._outbox.append(Covered(self.clock.now(), kind, None, Read.COMPLETE))
        self._outbox.append(Synced(self.clock.now()))
        storage.watchers.append(self._changed)

    def _changed(self, type: ChangeType, document: Json) -> None:
        if change := events.change(self.clock.now(), type, document):
            self._outbox.append(change)

    def _beat(self) -> None:
        now = self.clock.now()
        if not self._realtime or now - self._last_heartbeat >= _HEARTBEAT_SECONDS:
            self._last_heartbeat = now
            self._outbox.append(Heartbeat(now))
        self._flush()

    def _flush(self) -> None:
        """Events leave in order. A thread that finds another at it leaves its own events to that one."""
        while (emit := self._emit) and self._outbox and self._emitting.acquire(blocking=False):
            try:
                while self._outbox:
                    emit(self._outbox.popleft())
            finally:
                self._emitting.release()
