"""Runs the resolvers on the catalogs' content, and keeps the results in the store for the checks and the inventory."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from console.analysis.catalogs import is_at_rest, is_off_head
from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.model.events import Notice
from console.model.operators import ClusterExtension
from console.model.record import Meta
from console.model.subscription import Subscription
from console.olm.catalog import ContentOf, VisibleCatalog
from console.olm.forecast import Forecast
from console.olm.operator import ManagedOperator, RouteEnd
from console.olm.v0.resolver import NamespaceState
from console.olm.v0.routes import namespace_routes
from console.olm.v1.pins import pinned_route
from console.olm.v1.resolver import extension_route
from console.state.view import View

if TYPE_CHECKING:
    from console.session.session import Session

log = logging.getLogger(__name__)

_KEEP_FOR = 300.0  # A catalog's pod can be replaced without a change to its CatalogSource.
_AT_ONCE = 4


class _ExtensionState(NamedTuple):
    operator: ManagedOperator
    catalogs: tuple[VisibleCatalog, ...]


class _Made(NamedTuple):
    state: NamespaceState | _ExtensionState
    time: float
    forecasts: list[Forecast]


class Forecaster:
    def __init__(self, session: "Session", namespace: str | None) -> None:
        self._session = session
        self._scope = namespace
        self._made: dict[object, _Made] = {}
        self._lock = threading.Lock()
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
                if (last := self._made.get(name)) and last.state == state and now < last.time + _KEEP_FOR
            }
            due, reads = [name for name in states if name not in made], session.catalog_reads()
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                results = pool.map(partial(_tolerantly, reads), (states[name] for name in due))
                made |= {name: _Made(states[name], now, found) for name, found in zip(due, results, strict=True)}
            self._made = made
            session.keep(Forecast, (forecast for last in made.values() for forecast in last.forecasts))
            for failure in reads.failures.values() if session.live else ():
                session.receive(Notice(f"{failure} Its upgrade paths and dependencies are therefore not known."))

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


def _tolerantly(content_of: ContentOf, state: NamespaceState | _ExtensionState) -> list[Forecast]:
    try:
        return forecasts(state, content_of)
    except Exception:  # A catalog that crashes the resolver must not hide the other findings.
        log.exception("A forecast failed")
        return []
