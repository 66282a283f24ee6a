"""Which kinds are read where, kept in step with where the operators are."""

import time

from console.kube.reader import Query
from console.model import kinds, names
from console.model.events import Change, Emit, Event
from console.model.kinds import KINDS
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext
from console.sources.live.crds import ConversionCrds, CrdWatch
from console.sources.live.informer import Informer
from console.sources.live.needs import Needs
from console.sources.live.packages import Packages
from console.sources.live.reflector import Reflector

# What the trees are made of comes first.
_EVERYWHERE = (
    Query(kinds.SUBSCRIPTION),
    Query(kinds.CSV, labels=f"!{names.COPIED_FROM}"),
    Query(kinds.CSV, labels=names.COPIED_FROM, metadata_only=True),
    *map(
        Query,
        (
            kinds.CATALOG_SOURCE,
            kinds.OPERATOR_GROUP,
            kinds.INSTALL_PLAN,
            kinds.OPERATOR_CONDITION,
            kinds.NAMESPACE,
            kinds.OPERATOR,
            kinds.OLM_CONFIG,
            kinds.CLUSTER_EXTENSION,
            kinds.CLUSTER_CATALOG,
            kinds.CLUSTER_OBJECT_SET,
            kinds.EXTENSION_REVISION,
            kinds.CLUSTER_VERSION,
            kinds.API_SERVICE,
            kinds.VALIDATING_WEBHOOKS,
            kinds.MUTATING_WEBHOOKS,
            kinds.CLUSTER_ROLE,
            kinds.CLUSTER_ROLE_BINDING,
        ),
    ),
)
_IN_OPERATOR_NAMESPACES = (
    kinds.DEPLOYMENT,
    kinds.REPLICA_SET,
    kinds.POD,
    kinds.JOB,
    kinds.SERVICE,
    kinds.ENDPOINTS,
    kinds.ENDPOINT_SLICE,
    kinds.SERVICE_ACCOUNT,
    kinds.EVENT,
)
_IN_TARGETS_TOO = (kinds.ROLE, kinds.ROLE_BINDING)
# These only find namespaces, which are then read as any others: OLM's own, and one that a dance has emptied.
_FINDERS = (
    Query(kinds.DEPLOYMENT, labels=f"app in ({names.OLM_OPERATOR},{names.CATALOG_OPERATOR})", metadata_only=True),
    Query(kinds.ROLE, labels=names.BRIDGE, metadata_only=True),
)


class Informers:
    def __init__(self, context: WatchContext, emit: Emit, namespace: str | None) -> None:
        self._context = context
        self._emit = emit
        self._needs = Needs(namespace)
        self._wanted_at: dict[str, float] = {}  # When each namespace last had an operator.
        self._crd_watch: CrdWatch | None = None
        self.fallback = namespace or context.cluster.namespace
        self.cache = cache = Cache(self._pass_on, context.cluster.clock)
        self._everywhere = [Informer(context, cache, query, everywhere=True) for query in _EVERYWHERE]
        self._local = [
            Informer(context, cache, Query(kind), everywhere=False)
            for kind in _IN_OPERATOR_NAMESPACES + _IN_TARGETS_TOO
        ]
        self._informers = self._everywhere + self._local
        for informer in self._informers:
            informer.start()
        self._finders = [
            Reflector(context, Cache(self._note_found, context.cluster.clock), query, [None], wide=True)
            for query in _FINDERS
        ]
        self.packages = Packages(context, cache)
        self._crds = ConversionCrds(context, cache)

    def unsettled(self) -> list[str]:
        """The kinds that have not been tried everywhere yet."""
        settled = [
            *((informer.query.kind, informer.settled) for informer in self._informers),
            *((finder.query.kind, finder.settled or finder.forbidden) for finder in self._finders),
            (kinds.CRD, self._crds.settled),
            (kinds.PACKAGE_MANIFEST, self.packages.settled),
        ]
        return list(dict.fromkeys(kind for kind, done in settled if not done))

    def plan(self) -> float | None:
        """Start and stop reflectors. Returns the seconds until this must be done again even with no change."""
        needs, now = self._needs, time.monotonic()
        present = needs.namespaces()
        lingering = {
            namespace: since
            for namespace, since in self._wanted_at.items()
            if namespace not in present and since + self._context.intervals.linger > now and needs.exists(namespace)
        }
        self._wanted_at = dict.fromkeys(present, float("inf")) | {
            namespace: min(since, now) for namespace, since in lingering.items()
        }
        namespaces = set(self._wanted_at)
        with_targets = namespaces | needs.targets()
        reachable = namespaces | {self.fallback}
        for informer in self._everywhere:
            catalogs = informer.query.kind == kinds.CATALOG_SOURCE
            informer.follow(reachable | needs.catalog_namespaces() if catalogs else reachable)
        for informer in self._local:
            informer.follow(with_targets if informer.query.kind in _IN_TARGETS_TOO else namespaces)
        self.packages.want(needs.packages())
        self._crds.want(needs.conversion_crds(), needs.extensions())
        return min(self._wanted_at.values()) + self._context.intervals.linger - now if lingering else None

    def watch(self) -> None:
        self._context.watching.set()
        self._crd_watch = CrdWatch(self._context, self._crd_changed)
        for reflector in self._reflectors():
            reflector.begin_watching()

    def mark_stale(self) -> None:
        self._context.cluster.close()  # Its idle connections are as likely to be dead.
        for reflector in self._reflectors():
            reflector.mark_stale()
        if self._crd_watch:
            self._crd_watch.interrupt()

    def wake_all(self) -> None:
        """So that each thread sees that the context is closed."""
        for reflector in self._reflectors():
            reflector.wake()
        self.packages.wake()
        self._crds.wake()
        if self._crd_watch:
            self._crd_watch.interrupt()

    def _reflectors(self) -> list[Reflector]:
        return [*self._finders, *(reflector for informer in self._informers for reflector in informer.reflectors)]

    def _crd_changed(self, crd: str | None) -> None:
        self._crds.crd_changed(crd)
        for reflector in self._reflectors():
            if crd in (None, KINDS[reflector.query.kind].resource):
                reflector.retry(crd_changed=crd is not None)

    def _pass_on(self, event: Event) -> None:
        self._emit(event)
        if isinstance(event, Change) and self._needs.note(event):
            self._context.changed.set()

    def _note_found(self, event: Event) -> None:
        if isinstance(event, Change) and self._needs.note_found(event):
            self._context.changed.set()
