"""A failed resolution. OLM writes it on every Subscription in the namespace, whichever is at fault."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.contradictions import contradiction
from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.model import kinds
from console.model.record import Condition, Ref
from console.model.subscription import Subscription
from console.olm.messages import ResolutionError, parse_resolution_error
from console.state.view import View, memoized


class Resolution(NamedTuple):
    namespace: OperatorNamespace
    error: ResolutionError
    message: str
    affected: list[Subscription]
    since: float | None
    contradiction: str = ""  # What the objects show instead. Empty if the failure may still hold.

    @property
    def suspects(self) -> list[Ref]:
        """The Subscriptions that may be at fault, one with nothing installed first. Never empty."""
        graph, namespace = self.error.broken_graph, self.namespace
        of_package = namespace.by_package.get(graph.package, []) if graph else []
        names = self.error.subscriptions or [subscription.name for subscription in of_package or self.affected]
        installed = set(self.error.installed)
        served = {request.subscription for request in self.error.requests if request.bundle in installed}

        def is_installed(name: str) -> bool:
            read = namespace.subscriptions.get(name)
            return bool(read.installed_csv) if read else name in served

        return [namespace.ref(kinds.SUBSCRIPTION, name) for name in sorted(sorted(names), key=is_installed)]

    @property
    def has_two_versions(self) -> bool:
        """Whether it sets one installed CSV against another, as it does all through an upgrade."""
        error = self.error
        conflict = error.contested_packages or error.contested_apis
        return bool(conflict and error.unreferenced) and len(error.installed) > 1


def raised_at(subscription: Subscription, condition: Condition) -> float | None:
    """The resolver's conditions have no time of their own."""
    return condition.since or subscription.updated


def resolutions_in(view: View, namespace: OperatorNamespace) -> list[Resolution]:
    """The failures that the objects do not contradict."""
    return [resolution for resolution in reported_resolutions(view, namespace) if not resolution.contradiction]


@memoized
def reported_resolutions(view: View, namespace: OperatorNamespace) -> list[Resolution]:
    return _resolutions(view, namespace.name)


@memoized
def _resolutions(view: View, name: str) -> list[Resolution]:
    namespace = operator_namespace(view, name)
    return [
        resolution._replace(contradiction=contradiction(view, namespace, resolution.error))
        for resolution in _reported(namespace)
    ]


def _reported(namespace: OperatorNamespace) -> Iterator[Resolution]:
    affected: dict[str, list[tuple[Subscription, float | None]]] = defaultdict(list)
    for subscription in namespace.subscriptions.values():
        if condition := subscription.raised("ResolutionFailed"):
            affected[condition.message].append((subscription, raised_at(subscription, condition)))
    for message, found in affected.items():
        since = min(filter(None, (time for _, time in found)), default=None)
        yield Resolution(
            namespace, parse_resolution_error(message), message, [subscription for subscription, _ in found], since
        )
    if not affected:
        yield from _told_in_an_event(namespace)


def _told_in_an_event(namespace: OperatorNamespace) -> Iterator[Resolution]:
    """An Event outlives its failure, so it counts only for Subscriptions that it left unresolved."""
    unresolved = [
        subscription
        for subscription in namespace.subscriptions.values()
        if subscription.has_status
        and not subscription.csv_keys
        and not any(condition.true for condition in subscription.conditions)
    ]
    if unresolved and (event := namespace.resolver_event):
        left = [subscription for subscription in unresolved if (subscription.changed or 0) <= (event.last_seen or 0)]
        error = parse_resolution_error(event.message)
        if left and not {subscription.name for subscription in left}.isdisjoint(
            error.subscriptions or namespace.subscriptions
        ):
            yield Resolution(namespace, error, event.message, left, event.meta.created)
