"""The `Source` protocol, on a real cluster."""

from msgspec import structs

from console.kube.cluster import KubeCluster
from console.kube.logs import PodLog
from console.model.errors import CannotProceed
from console.model.events import Emit, Event, Notice, Opened, Progress, Synced
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES
from console.model.text import count, listing
from console.sources.live.link import Link, Pace
from console.sources.live.survey import Survey
from console.sources.live.verdict import DECIDING, verdict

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
        pace: Pace | None = None,
    ) -> None:
        self.cluster = cluster
        self.clock = cluster.clock
        self._namespace = namespace
        self._follow = follow
        self._link = Link(cluster, pace or Pace(), self._doubt)
        self._survey: Survey | None = None

    def start(self, emit: Emit) -> None:
        link, cluster = self._link, self.cluster

        def emit_while_open(event: Event) -> None:
            if not link.closed.is_set():
                emit(event)

        emit(Opened(structs.replace(cluster.info, namespace=self._namespace)))
        emit(Progress(f"Connecting to {cluster.server}"))
        try:
            cluster.reader.greet()
            self._survey = survey = Survey(link, emit_while_open, self._namespace)
            self._load(survey, emit_while_open)
        except BaseException:
            self.close()
            raise
        survey.packages.admit_delay()
        emit_while_open(Synced(self.clock.now()))
        if self._follow:
            survey.watch()
            link.spawn("plan", lambda: self._keep_planning(survey, emit_while_open))

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> PodLog:
        return PodLog(self.cluster.transport, pod, container, previous=previous)

    def close(self) -> None:
        self._link.closed.set()
        self._link.news.set()
        if self._survey:
            self._survey.wake_all()
        self.cluster.close()

    def _load(self, survey: Survey, emit: Emit) -> None:
        link, judged, shown = self._link, False, None
        while not link.closed.is_set():
            link.news.clear()
            if link.crashes:
                raise link.crashes[0]
            # What has arrived may call for more: the view is whole only if a plan made after it adds nothing.
            before = survey.unsettled()
            survey.plan()
            waiting = survey.unsettled()
            if not judged and DECIDING.isdisjoint(before + waiting):
                judged = True
                if notice := verdict(survey.ledger, self.cluster.name, survey.fallback, chosen=bool(self._namespace)):
                    emit(notice)
            if not before and not waiting:
                return
            if waiting:
                text = f"Read {count(survey.ledger.objects_read, 'object')}; waiting for {listing(waiting, 2)}"
                progress = Progress(text, len(RECORD_TYPES) - len(waiting), len(RECORD_TYPES))
                if progress != shown:
                    emit(shown := progress)
                link.closed.wait(_PLAN_EVERY)
                link.news.wait(_PROGRESS_EVERY)
        raise CannotProceed("The cluster was closed before it had been read.")

    def _keep_planning(self, survey: Survey, emit: Emit) -> None:
        link = self._link
        while not link.closed.wait(_REPLAN_EVERY):
            link.news.clear()
            while link.crashes:
                emit(Notice(f"Part of the view has stopped being updated: {link.crashes.pop()!r}."))
            if not link.closed.is_set():
                link.news.wait(survey.plan())
        survey.wake_all()  # The last plan may have started a feed that `close` missed.

    def _doubt(self) -> None:
        if self._survey:
            self._survey.doubt()
