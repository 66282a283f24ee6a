"""The catalogs that do not answer, by their own status, their pods' or their Subscriptions'."""

from collections import defaultdict
from typing import NamedTuple

from console.analysis.catalogs import connection_problem, unhealthy_catalogs
from console.analysis.namespaces import operator_namespaces
from console.analysis.pods import PodProblem, first_problem
from console.analysis.resolutions import resolutions_in
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.workloads import Pod
from console.state.view import View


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


def outages(view: View) -> dict[Key, Outage]:
    reports, found = _reports(view), {}
    silent = [catalog for catalog in view.all(CatalogSource) if catalog.state != "READY" and not catalog.deleting]
    pods: dict[Key, list[Pod]] = defaultdict(list)
    for namespace in {catalog.namespace for catalog in silent}:
        for pod in view.all(Pod, namespace):
            pods[Key(kinds.CATALOG_SOURCE, namespace, pod.meta.labels.get(names.CATALOG_POD, ""))].append(pod)
    for catalog in silent:
        key = catalog.key
        problem = None if any(pod.ready for pod in pods[key]) else first_problem(pods[key])
        if problem or connection_problem(catalog) or key in reports:
            found[key] = Outage(key, catalog, pods[key], problem, reports.get(key, []))
    for key, said in reports.items():
        if view.find(key) is None and not view.absent(key):
            found[key] = Outage(key, None, [], None, said)
    return found


def _reports(view: View) -> dict[Key, list[OutageReport]]:
    reports: dict[Key, list[OutageReport]] = defaultdict(list)
    for namespace in operator_namespaces(view):
        for resolution in resolutions_in(namespace):
            for key in resolution.error.dead_catalogs:
                reports[key] += (
                    OutageReport(subscription, resolution.message, resolution.since)
                    for subscription in resolution.affected
                )
        for subscription in namespace.subscriptions.values():
            if condition := subscription.raised("CatalogSourcesUnhealthy"):
                for key in unhealthy_catalogs(subscription):
                    reports[key].append(OutageReport(subscription, condition.message, condition.since))
    return dict(reports)
