"""The feeds that read one kind: few enough for a hundred namespaces, and narrow enough for few rights."""

from collections.abc import Set

from console.kube.reader import Query
from console.model.events import Read
from console.sources.live.feed import Feed
from console.sources.live.ledger import Ledger
from console.sources.live.link import Link

# Each watch is a thread and a connection. Further namespaces share one watch of the whole cluster.
MOST_OWN_WATCHES = 6


class Spread:
    def __init__(self, link: Link, ledger: Ledger, query: Query, *, everywhere: bool) -> None:
        self.query = query
        self._link = link
        self._ledger = ledger
        self._everywhere = everywhere
        self._own: dict[str, Feed] = {}
        self._wide: Feed | None = None
        self._leaving: list[Feed] = []
        self._refused = False
        ledger.add_part(query.kind, query.labels)

    def start(self) -> None:
        if self._everywhere:
            self._wide = Feed(self._link, self._ledger, self.query, [None], wide=True)
        else:
            self._ledger.cover(self.query.kind, None, Read.PARTIAL, "read only where an operator needs it")

    @property
    def feeds(self) -> list[Feed]:
        return [*self._own.values(), *filter(None, [self._wide])]

    @property
    def settled(self) -> bool:
        return all(feed.settled and not feed.refused for feed in self.feeds)

    def follow(self, namespaces: Set[str]) -> None:
        """Read at least these. For a kind that is read everywhere, they are the fallback."""
        if self._wide and self._wide.refused:
            self._wide, self._refused = None, True
        if self._everywhere and not self._refused:
            return
        for namespace in self._own.keys() - namespaces:
            self._dismiss(self._own.pop(namespace))
        # A namespace that is made again at once must wait until its last feed has let go of it.
        self._leaving = [feed for feed in self._leaving if feed.held]
        rest = set(namespaces).difference(self._own, *(feed.held for feed in self._leaving))
        if self._wide and rest:
            self._wide.want(rest)
        elif self._wide:
            self._dismiss(self._wide)
            self._wide = None
        elif rest and len(namespaces) > MOST_OWN_WATCHES and not self._refused:
            self._wide = Feed(self._link, self._ledger, self.query, rest, wide=True)
        else:
            for namespace in rest:
                self._own[namespace] = Feed(self._link, self._ledger, self.query, [namespace], wide=False)

    def _dismiss(self, feed: Feed) -> None:
        feed.want(())
        self._leaving.append(feed)
