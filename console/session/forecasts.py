"""Runs the resolvers on the catalogs' content, and keeps the results in the store for the checks and the inventory."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from console.analysis.catalogs import is_at_rest, is_off_head
from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.record import Meta
from console.model.subscription import Subscription
from console.olm.catalog import CatalogContent, ContentOf, VisibleCatalog
from console.olm.forecast import Forecast
from console.olm.operator import ManagedOperator, RouteEnd
from console.olm.v0.resolver import NamespaceState
from console.olm.v0.routes import namespace_routes
from console.olm.v1.pins import pinned_route
from console.olm.v1.resolver import extension_route
from console.session.catalogs import CatalogReads
from console.session.notices import CurrentNotices
from console.state.view import View

if TYPE_CHECKING:
    from console.session.session import Session

log = logging.getLogger(__name__)

_KEEP_FOR = 300.0  # A catalog's pod can be replaced without a change to its CatalogSource.
_RETRY_AFTER = 60.0
_AT_ONCE = 4


class _ExtensionState(NamedTuple):
    operator: ManagedOperator
    catalogs: tuple[VisibleCatalog, ...]


class _Made(NamedTuple):
    state: NamespaceState | _ExtensionState
    time: float
    forecasts: list[Forecast]
    failures: tuple[str, ...]  # Why the catalogs that it needed could not be read.

    def is_current(self, state: NamespaceState | _ExtensionState, now: float) -> bool:
        return self.state == state and now < self.time + (_RETRY_AFTER if self.failures else _KEEP_FOR)


class Forecaster:
    def __init__(self, session: "Session", namespace: str | None) -> None:
        self._session = session
        self._scope = namespace
        self._made: dict[object, _Made] = {}
        self._lock = threading.Lock()
        self._notices = CurrentNotices(session.receive)
        self.for_every_operator = (
            False  # Otherwise a catalog is read only when an operator stays below the head of its channel.
        )

    def update(self) -> None:
        session = self._session
        with self._lock:
            with session.reading() as view:
                states, now = dict(self._states(view)), view.now
            if not states and not self._made:
                return
            made = {
                name: last
                for name, state in states.items()
                if (last := self._made.get(name)) and last.is_current(state, now)
            }
            due, reads = [name for name in states if name not in made], session.catalog_reads()
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                results = pool.map(partial(_make, reads, now), (states[name] for name in due))
                made.update(zip(due, results, strict=True))
            self._made = made
            session.keep(Forecast, (forecast for last in made.values() for forecast in last.forecasts))
            failures = (failure for last in made.values() for failure in last.failures if session.live)
            self._notices.replace(
                f"{text} Its upgrade paths and dependencies are therefore not known." for text in failures
            )

    def _states(self, view: View) -> Iterator[tuple[object, NamespaceState | _ExtensionState]]:
        session = self._session
        if not (session.given_catalogs or session.source.cluster):
            return
        everything = self.for_every_operator or bool(session.given_catalogs)
        subscriptions = view.all(Subscription, self._scope)
        wanted = (found for found in subscriptions if everything or (is_at_rest(found) and is_off_head(view, found)))
        for namespace in dict.fromkeys(subscription.namespace for subscription in wanted):
            yield namespace, namespace_state(view, namespace)
        for extension in view.all(ClusterExtension):
            if (everything or extension.error) and self._scope in (None, extension.install_namespace):
                yield (
                    extension.key,
                    _ExtensionState(ManagedOperator.of_extension(extension), selected_catalogs(view, extension)),
                )


def forecasts(state: NamespaceState | _ExtensionState, content_of: ContentOf) -> list[Forecast]:
    if isinstance(state, NamespaceState):
        routes = namespace_routes(state, content_of).items()
        return [Forecast(Meta(Forecast.key_for(key)), state.operator(key), route) for key, route in routes]
    operator, catalogs = state
    route = extension_route(operator, catalogs, content_of)
    unresolved = route.end is RouteEnd.FAILS and operator.installed and operator.version_range
    pins = pinned_route(operator, catalogs, content_of, operator.version_range) if unresolved else None
    return [Forecast(Meta(Forecast.key_for(operator.key)), operator, route, pins)]


def _make(reads: CatalogReads, now: float, state: NamespaceState | _ExtensionState) -> _Made:
    asked: dict[Key, None] = {}

    def content_of(catalog: VisibleCatalog) -> CatalogContent:
        asked[catalog.key] = None
        return reads(catalog)

    try:
        found = forecasts(state, content_of)
    except Exception:  # A catalog that breaks the resolver must not hide the other findings.
        log.exception("A forecast failed")
        found = []
    return _Made(state, now, found, tuple(reads.failures[key] for key in asked if key in reads.failures))
