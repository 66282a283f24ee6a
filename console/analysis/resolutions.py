"""A failed resolution. OLM writes it on every Subscription in the namespace, whichever is at fault."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.namespaces import OperatorNamespace, operator_namespaces
from console.analysis.resolver import Complaint, read_complaint
from console.model import kinds
from console.model.record import Condition, Ref
from console.model.subscription import Subscription
from console.state.view import View


class Resolution(NamedTuple):
    home: OperatorNamespace
    complaint: Complaint
    message: str
    carriers: list[Subscription]
    since: float | None

    @property
    def suspects(self) -> list[Ref]:
        """The Subscriptions that may be at fault, one with nothing installed first. Never empty."""
        graph, home = self.complaint.broken_graph, self.home
        of_package = home.by_package.get(graph.package, []) if graph else []
        names = self.complaint.subscriptions or [each.name for each in of_package or self.carriers]
        installed = set(self.complaint.installed)
        served = {wish.subscription for wish in self.complaint.wishes if wish.bundle in installed}

        def is_installed(name: str) -> bool:
            read = home.subscriptions.get(name)
            return bool(read.installed_csv) if read else name in served

        return [home.ref(kinds.SUBSCRIPTION, name) for name in sorted(sorted(names), key=is_installed)]

    @property
    def has_two_versions(self) -> bool:
        """Whether it sets one installed CSV against another, as it does all through an upgrade."""
        complaint = self.complaint
        rivalry = complaint.contested_packages or complaint.contested_apis
        return bool(rivalry and complaint.unreferenced) and len(complaint.installed) > 1


def raised_at(subscription: Subscription, condition: Condition) -> float | None:
    """The resolver's conditions have no time of their own."""
    return condition.since or subscription.updated


def resolutions_in(home: OperatorNamespace) -> Iterator[Resolution]:
    carriers: dict[str, list[tuple[Subscription, float | None]]] = defaultdict(list)
    for subscription in home.subscriptions.values():
        if condition := subscription.raised("ResolutionFailed"):
            carriers[condition.message].append((subscription, raised_at(subscription, condition)))
    for message, found in carriers.items():
        since = min(filter(None, (time for _, time in found)), default=None)
        yield Resolution(home, read_complaint(message), message, [each for each, _ in found], since)
    if not carriers:
        yield from _told_in_an_event(home)


def _told_in_an_event(home: OperatorNamespace) -> Iterator[Resolution]:
    """An Event outlives its failure, so it counts only for Subscriptions that it left unresolved."""
    unresolved = [
        each
        for each in home.subscriptions.values()
        if each.has_status and not each.csv_keys and not any(condition.true for condition in each.conditions)
    ]
    if unresolved and (event := home.resolver_event):
        left = [each for each in unresolved if (each.changed or 0) <= (event.last_seen or 0)]
        complaint = read_complaint(event.message)
        if left and not {each.name for each in left}.isdisjoint(complaint.subscriptions or home.subscriptions):
            yield Resolution(home, complaint, event.message, left, event.meta.created)


def resolutions(view: View) -> Iterator[Resolution]:
    return (resolution for home in operator_namespaces(view) for resolution in resolutions_in(home))
