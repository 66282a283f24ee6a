"""Which kinds are read where, kept in step with where the operators are."""

import time

from console.kube.reader import Query
from console.model import kinds, names
from console.model.events import Change, Emit, Event
from console.model.kinds import KINDS
from console.sources.live.definitions import Announcements, ConversionCrds
from console.sources.live.feed import Feed
from console.sources.live.ledger import Ledger
from console.sources.live.link import Link
from console.sources.live.needs import Needs
from console.sources.live.packages import Packages
from console.sources.live.spread import Spread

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
            kinds.CLUSTER_VERSION,
            kinds.API_SERVICE,
            kinds.VALIDATING_WEBHOOKS,
            kinds.MUTATING_WEBHOOKS,
            kinds.CLUSTER_ROLE,
            kinds.CLUSTER_ROLE_BINDING,
        ),
    ),
)
_AT_HOME = (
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
_OLM_ITSELF = Query(
    kinds.DEPLOYMENT, labels=f"app in ({names.OLM_OPERATOR},{names.CATALOG_OPERATOR})", metadata_only=True
)


class Survey:
    def __init__(self, link: Link, emit: Emit, namespace: str | None) -> None:
        self._link = link
        self._emit = emit
        self._needs = Needs(namespace)
        self._wanted_at: dict[str, float] = {}  # When each home was last one.
        self._announcements: Announcements | None = None
        self.fallback = namespace or link.cluster.namespace
        self.ledger = ledger = Ledger(self._pass_on, link.cluster.clock)
        self._everywhere = [Spread(link, ledger, query, everywhere=True) for query in _EVERYWHERE]
        self._local = [Spread(link, ledger, Query(kind), everywhere=False) for kind in _AT_HOME + _IN_TARGETS_TOO]
        self._spreads = self._everywhere + self._local
        for spread in self._spreads:
            spread.start()
        # It only finds OLM's namespace, whose Deployments are then read as any others.
        self._scout = Feed(link, Ledger(self._note_olm, link.cluster.clock), _OLM_ITSELF, [None], wide=True)
        self.packages = Packages(link, ledger)
        self._crds = ConversionCrds(link, ledger)

    def unsettled(self) -> list[str]:
        """The kinds that have not been tried everywhere yet."""
        settled = [
            *((spread.query.kind, spread.settled) for spread in self._spreads),
            (kinds.DEPLOYMENT, self._scout.settled or self._scout.refused),
            (kinds.CRD, self._crds.settled),
            (kinds.PACKAGE_MANIFEST, self.packages.settled),
        ]
        return list(dict.fromkeys(kind for kind, done in settled if not done))

    def plan(self) -> float | None:
        """Start and stop feeds. Returns the seconds until this must be done again even with no news."""
        needs, now = self._needs, time.monotonic()
        present = needs.homes()
        lingering = {
            namespace: since
            for namespace, since in self._wanted_at.items()
            if namespace not in present and since + self._link.pace.linger > now and needs.exists(namespace)
        }
        self._wanted_at = dict.fromkeys(present, float("inf")) | {
            namespace: min(since, now) for namespace, since in lingering.items()
        }
        homes = set(self._wanted_at)
        with_targets = homes | needs.targets()
        reachable = homes | {self.fallback}
        for spread in self._everywhere:
            catalogs = spread.query.kind == kinds.CATALOG_SOURCE
            spread.follow(reachable | needs.catalog_namespaces() if catalogs else reachable)
        for spread in self._local:
            spread.follow(with_targets if spread.query.kind in _IN_TARGETS_TOO else homes)
        self.packages.want(needs.packages())
        self._crds.want(needs.conversion_crds())
        return min(self._wanted_at.values()) + self._link.pace.linger - now if lingering else None

    def watch(self) -> None:
        self._link.watching.set()
        self._announcements = Announcements(self._link, self._announce)
        for feed in self._feeds():
            feed.begin_watching()

    def doubt(self) -> None:
        self._link.cluster.close()  # Its idle connections are as likely to be dead.
        for feed in self._feeds():
            feed.doubt()
        if self._announcements:
            self._announcements.interrupt()

    def wake_all(self) -> None:
        """So that each thread sees that the link is closed."""
        for feed in self._feeds():
            feed.nudge()
        self.packages.nudge()
        self._crds.nudge()
        if self._announcements:
            self._announcements.interrupt()

    def _feeds(self) -> list[Feed]:
        return [self._scout, *(feed for spread in self._spreads for feed in spread.feeds)]

    def _announce(self, crd: str | None) -> None:
        self._crds.announce(crd)
        for feed in self._feeds():
            if crd in (None, KINDS[feed.query.kind].resource):
                feed.hope(firmly=crd is not None)

    def _pass_on(self, event: Event) -> None:
        self._emit(event)
        if isinstance(event, Change) and self._needs.note(event):
            self._link.news.set()

    def _note_olm(self, event: Event) -> None:
        if isinstance(event, Change) and self._needs.note_olm(event):
            self._link.news.set()
