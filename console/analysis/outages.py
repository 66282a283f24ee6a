"""The catalogs that do not answer, by their own status, their pods' or their Subscriptions'."""

from collections import defaultdict
from typing import NamedTuple

from console.analysis.catalogs import connection_problem, unhealthy_catalogs
from console.analysis.namespaces import operator_namespace
from console.analysis.pods import PodProblem, first_problem
from console.analysis.resolutions import resolutions_in
from console.analysis.terminating import stuck_terminating
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.workloads import Pod
from console.olm.messages import Origin
from console.state.indexes import index
from console.state.view import View, memoized


class OutageReport(NamedTuple):
    subscription: Subscription
    words: str
    since: float | None


class Outage(NamedTuple):
    key: Key
    catalog: CatalogSource | None  # None if it was not read.
    pods: list[Pod]
    problem: PodProblem | None
    reports: list[OutageReport]


def is_churning(pods: list[Pod]) -> bool:
    """Several of a catalog's pods were deleted before they ever ran."""
    return sum(pod.deleting and pod.phase == "Pending" for pod in pods) > 1


def _answers(view: View, catalog: CatalogSource) -> bool:
    """While OLM cannot create the pod it never gets to update the connection's state, so READY may be stale."""
    if catalog.state != "READY" or catalog.reason != "RegistryServerError" or not catalog.image:
        return catalog.state == "READY"
    labels = (pod.meta.labels for pod in view.all(Pod, catalog.namespace))
    return not view.is_complete(kinds.POD, catalog.namespace) or any(
        own.get(names.CATALOG_POD) == catalog.name for own in labels
    )


@index(Subscription)
def _unsettled_namespaces(subscription: Subscription) -> list[str]:
    complains = subscription.raised("ResolutionFailed") or subscription.raised("CatalogSourcesUnhealthy")
    return [subscription.namespace] if complains or not subscription.csv_keys else []


@memoized
def dead_catalogs(view: View) -> frozenset[Key]:
    return frozenset(outages(view))


@memoized
def outages(view: View) -> dict[Key, Outage]:
    reports: dict[Key, list[OutageReport]] = {}
    for namespace in sorted(view.values(_unsettled_namespaces)):
        for key, said in outage_reports(view, namespace).items():
            reports.setdefault(key, []).extend(said)
    found = {}
    silent = [catalog for catalog in view.all(CatalogSource) if not catalog.deleting and not _answers(view, catalog)]
    pods: dict[Key, list[Pod]] = defaultdict(list)
    for namespace in {catalog.namespace for catalog in silent}:
        for pod in view.all(Pod, namespace):
            pods[Key(kinds.CATALOG_SOURCE, namespace, pod.meta.labels.get(names.CATALOG_POD, ""))].append(pod)
    for catalog in silent:
        key = catalog.key
        problem = None if any(pod.ready for pod in pods[key]) else first_problem(pods[key], view, Origin.CATALOG)
        if problem is None and not is_churning(pods[key]):
            problem = stuck_terminating(view, pods[key])
        if problem or connection_problem(catalog) or key in reports or catalog.state == "READY":
            found[key] = Outage(key, catalog, pods[key], problem, reports.get(key, []))
    for key, said in reports.items():
        if view.find(key) is None and not view.absent(key):
            found[key] = Outage(key, None, [], None, said)
    return found


@memoized
def outage_reports(view: View, name: str) -> dict[Key, list[OutageReport]]:
    reports: dict[Key, list[OutageReport]] = defaultdict(list)
    namespace = operator_namespace(view, name)
    for resolution in resolutions_in(view, namespace):
        for key in resolution.error.dead_catalogs:
            reports[key] += (
                OutageReport(subscription, resolution.message, resolution.since) for subscription in resolution.affected
            )
    for subscription in namespace.subscriptions.values():
        if condition := subscription.raised("CatalogSourcesUnhealthy"):
            for key in unhealthy_catalogs(subscription):
                reports[key].append(OutageReport(subscription, condition.message, condition.since))
    return dict(reports)
