"""The `Source` protocol, on a real cluster."""

from functools import cached_property

from msgspec import structs

from console.kube.cluster import KubeCluster
from console.kube.dynamic import KubeDynamicClient
from console.kube.logs import LiveLog
from console.model.errors import CannotProceed
from console.model.events import Emit, Event, Notice, Opened, Progress, Synced
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES
from console.model.text import count, listing
from console.olm.catalog import CatalogReader
from console.sources.live.context import Intervals, WatchContext
from console.sources.live.informers import Informers
from console.sources.live.required import DECIDING, require_olm

_PROGRESS_EVERY = 0.2
_PLAN_EVERY = 0.02
_REPLAN_EVERY = 0.1  # A storm of changes costs no more plans than this allows.


class LiveSource:
    """Without `follow`, it lists and opens no watch."""

    def __init__(
        self,
        cluster: KubeCluster,
        namespace: str | None = None,
        *,
        follow: bool = True,
        intervals: Intervals | None = None,
    ) -> None:
        self.cluster = cluster
        self.dynamic = KubeDynamicClient(cluster.transport)
        self.clock = cluster.clock
        self._namespace = namespace
        self._follow = follow
        self._context = WatchContext(cluster, intervals or Intervals(), self._mark_stale)
        self._informers: Informers | None = None

    @cached_property
    def catalogs(self) -> CatalogReader:
        from console.sources.live.catalogs import LiveCatalogs  # Slow to import, and a healthy cluster needs none.

        return LiveCatalogs(self.cluster)

    def start(self, emit: Emit) -> None:
        context, cluster = self._context, self.cluster

        def emit_while_open(event: Event) -> None:
            if not context.closed.is_set():
                emit(event)

        emit(Opened(structs.replace(cluster.info, namespace=self._namespace)))
        emit(Progress(f"Connecting to {cluster.server}"))
        try:
            cluster.transport.check_connection()
            self._informers = informers = Informers(context, emit_while_open, self._namespace)
            self._load(informers, emit_while_open)
        except BaseException:
            self.close()
            raise
        informers.packages.report_delay()
        self._report_login(emit_while_open)
        emit_while_open(Synced(self.clock.now()))
        if self._follow:
            informers.watch()
            context.spawn("plan", lambda: self._keep_planning(informers, emit_while_open))

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> LiveLog:
        return LiveLog(self.cluster.transport, pod, container, previous=previous)

    def close(self) -> None:
        self._context.closed.set()
        self._context.changed.set()
        if self._informers:
            self._informers.wake_all()
        self.cluster.close()

    def _load(self, informers: Informers, emit: Emit) -> None:
        context, judged, shown = self._context, False, None
        while not context.closed.is_set():
            context.changed.clear()
            if context.crashes:
                raise context.crashes[0]
            # What has arrived may call for more: the view is whole only if a plan made after it adds nothing.
            before = informers.unsettled()
            informers.plan()
            waiting = informers.unsettled()
            if not judged and DECIDING.isdisjoint(before + waiting):
                judged = True
                if notice := require_olm(
                    informers.cache, self.cluster.name, informers.fallback, chosen=bool(self._namespace)
                ):
                    emit(notice)
            if not before and not waiting:
                return
            if waiting:
                text = f"Read {count(informers.cache.objects_read, 'object')}; waiting for {listing(waiting, 2)}"
                progress = Progress(text, len(RECORD_TYPES) - len(waiting), len(RECORD_TYPES))
                if progress != shown:
                    emit(shown := progress)
                context.closed.wait(_PLAN_EVERY)
                context.changed.wait(_PROGRESS_EVERY)
        raise CannotProceed("The connection was closed before the cluster had been read.")

    def _keep_planning(self, informers: Informers, emit: Emit) -> None:
        context = self._context
        while not context.closed.wait(_REPLAN_EVERY):
            context.changed.clear()
            self._report_login(emit)
            while context.crashes:
                emit(Notice(f"Part of the view has stopped being updated: {context.crashes.pop()!r}."))
            if not context.closed.is_set():
                context.changed.wait(informers.plan())
        informers.wake_all()  # The last plan may have started a reflector that `close` missed.

    def _report_login(self, emit: Emit) -> None:
        while notices := self.cluster.transport.credentials.notices:
            emit(Notice(notices.pop()))

    def _mark_stale(self) -> None:
        if self._informers:
            self._informers.mark_stale()
