"""The protocol of a source: a live cluster, the demo, a recording or a must-gather."""

from typing import Protocol

from console.model.clock import Clock
from console.model.cluster import Cluster
from console.model.dynamic import DynamicClient
from console.model.events import Emit
from console.model.kinds import Key
from console.model.logs import LogStream
from console.olm.catalog import CatalogReader


class Source(Protocol):
    @property
    def clock(self) -> Clock:
        """The cluster's time. Only a live source's is consulted."""

    @property
    def cluster(self) -> Cluster | None:
        """None for files, which cannot be written to."""

    @property
    def dynamic(self) -> DynamicClient:
        """For the objects that no event tells of."""

    @property
    def catalogs(self) -> CatalogReader | None:
        """None for files, which hold no catalog's content."""

    def start(self, emit: Emit) -> None:
        """Emit the first view (all of a file) and return, or raise CannotProceed.

        A live source goes on emitting, from any thread, until it is closed.
        """

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> LogStream:
        """The recent lines and, where the source is live, those that follow."""

    def close(self) -> None: ...
