"""Tells the cluster that a run is alive, on the marker that its plan creates. A check reads it from anywhere."""

import socket
from collections.abc import Callable
from contextlib import suppress

from console.engine.documents import absence
from console.model import names
from console.model.clock import Clock, format_time
from console.model.cluster import Cluster
from console.model.errors import CannotProceed
from console.model.record import Ref
from console.model.reinstall import HEARTBEAT_SECONDS, STOPPED


class MarkerHeartbeat:
    """A heartbeat that fails costs no more than a finding, so it never stops the run."""

    def __init__(self, cluster: Cluster, clock: Clock, marker: Callable[[], Ref | None]) -> None:
        self._cluster = cluster
        self._clock = clock
        self._marker = marker
        self._due = 0.0

    def keep(self) -> None:
        if (now := self._clock.now()) >= self._due and self._write(format_time(now)):
            self._due = now + HEARTBEAT_SECONDS

    def stop(self) -> None:
        self._write(STOPPED)

    def _write(self, heartbeat: str) -> bool:
        """False while there is no marker."""
        with suppress(CannotProceed):
            if (marker := self._marker()) is None or absence(marker, self._cluster.get(marker.key)):
                return False
            annotations = {names.HEARTBEAT: heartbeat, names.HOST: socket.gethostname()}
            self._cluster.patch(marker.key, {"metadata": {"uid": marker.uid, "annotations": annotations}})
        return True
