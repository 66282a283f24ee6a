"""The reflectors that read one kind: few enough for a hundred namespaces, and narrow enough for few permissions."""

from collections.abc import Set

from console.kube.reader import Query
from console.model.events import Read
from console.sources.live.cache import Cache
from console.sources.live.context import WatchContext
from console.sources.live.reflector import Reflector

# Each watch is a thread and a connection. Further namespaces share one watch of the whole cluster.
MOST_OWN_WATCHES = 6


class Informer:
    def __init__(self, context: WatchContext, cache: Cache, query: Query, *, everywhere: bool) -> None:
        self.query = query
        self._context = context
        self._cache = cache
        self._everywhere = everywhere
        self._own: dict[str, Reflector] = {}
        self._wide: Reflector | None = None
        self._leaving: list[Reflector] = []
        self._forbidden = False
        cache.add_part(query.kind, query.labels)

    def start(self) -> None:
        if self._everywhere:
            self._wide = Reflector(self._context, self._cache, self.query, [None], wide=True)
        else:
            self._cache.set_coverage(self.query.kind, None, Read.PARTIAL, "read only where an operator needs it")

    @property
    def reflectors(self) -> list[Reflector]:
        return [*self._own.values(), *filter(None, [self._wide])]

    @property
    def settled(self) -> bool:
        return all(reflector.settled and not reflector.forbidden for reflector in self.reflectors)

    def follow(self, namespaces: Set[str]) -> None:
        """Read at least these. For a kind that is read everywhere, they are the fallback."""
        if self._wide and self._wide.forbidden:
            self._wide, self._forbidden = None, True
        if self._everywhere and not self._forbidden:
            return
        for namespace in self._own.keys() - namespaces:
            self._stop(self._own.pop(namespace))
        # A namespace that is made again at once must wait until its last reflector has let go of it.
        self._leaving = [reflector for reflector in self._leaving if reflector.held]
        rest = set(namespaces).difference(self._own, *(reflector.held for reflector in self._leaving))
        if self._wide and rest:
            self._wide.want(rest)
        elif self._wide:
            self._stop(self._wide)
            self._wide = None
        elif rest and len(namespaces) > MOST_OWN_WATCHES and not self._forbidden:
            self._wide = Reflector(self._context, self._cache, self.query, rest, wide=True)
        else:
            for namespace in rest:
                self._own[namespace] = Reflector(self._context, self._cache, self.query, [namespace], wide=False)

    def _stop(self, reflector: Reflector) -> None:
        reflector.want(())
        self._leaving.append(reflector)
