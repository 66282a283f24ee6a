"""What a plan needs to know of a cluster. It is small, so that a fleet's clusters can all be held at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.analysis.namespaces import operator_namespaces
from console.analysis.openshift import MOST_UPGRADES, Minor, cluster_version, minor_of, releases_between
from console.analysis.resolver_input import namespace_state, selected_catalogs
from console.model import kinds
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.events import Read, SourceInfo
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.text import listing
from console.olm.catalog import VisibleCatalog
from console.olm.operator import ManagedOperator
from console.olm.v0.resolver import NamespaceState
from console.state.view import View

_FIRST_WITH_OLM_V1 = Minor(4, 18)


class ResolvedTogether(NamedTuple):
    """The Subscriptions of one namespace, or one ClusterExtension."""

    state: NamespaceState
    automatic: bool = False  # No Subscription is Manual.
    is_extension: bool = False


class OpenShiftCluster(NamedTuple):
    source: SourceInfo
    now: float
    version: str
    releases: tuple[Minor, ...]  # From its own to the target.
    groups: tuple[ResolvedTogether, ...]
    notices: tuple[str, ...] = ()
    incomplete: str = ""

    @property
    def catalogs(self) -> dict[Key, VisibleCatalog]:
        return {catalog.key: catalog for group in self.groups for catalog in group.state.catalogs}


def read_cluster(view: View, source: SourceInfo, namespace: str | None, target: Minor) -> OpenShiftCluster:
    """Raises CannotProceed if it is not an OpenShift cluster that can be upgraded to the target."""
    version = cluster_version(view)
    if (current := minor_of(version)) is None:
        raise _no_version(view)
    if not (releases := releases_between(current, target)):
        raise CannotProceed(
            f"The cluster runs OpenShift {version}, and cannot be upgraded to {target}.",
            f"Specify the current release or a later one, at most {MOST_UPGRADES} releases ahead.",
        )
    groups = (*_namespaces(view, namespace), *_extensions(view, namespace))
    notices = [f"Only namespace {namespace} is planned. Other operators may block the upgrade."] if namespace else []
    wanted = (kinds.SUBSCRIPTION, kinds.CSV, *([kinds.CLUSTER_EXTENSION] if current >= _FIRST_WITH_OLM_V1 else []))
    unread = [
        kind for kind in wanted if not view.is_complete(kind, None if kind == kinds.CLUSTER_EXTENSION else namespace)
    ]
    gap = f"Not every {listing(unread)} was read, so some operators may not be planned." if unread else ""
    if gap and source.type != "cluster" and _is_intact(view, groups):
        notices.append(f"The input may not hold every {listing(unread)}. Only the operators in it are planned.")
        gap = ""
    return OpenShiftCluster(source, view.now, version, tuple(releases), groups, tuple(notices), gap)


def _is_intact(view: View, groups: Sequence[ResolvedTogether]) -> bool:
    """Whether a file has operators, and all the Subscriptions of their namespaces. Few files prove more than that."""
    whole = (view.is_complete(kinds.SUBSCRIPTION, group.state.name) for group in groups if not group.is_extension)
    return bool(groups or view.all(Csv)) and all(whole)


def _no_version(view: View) -> CannotProceed:
    if view.status(kinds.CLUSTER_VERSION) in (Read.NOT_INSTALLED, Read.COMPLETE):
        return CannotProceed("The cluster has no ClusterVersion, so it is not OpenShift.")
    return CannotProceed(
        "The ClusterVersion was not read, so the cluster's release is not known.",
        "You need permission to list clusterversions. In a dump, include `oc get clusterversion -o yaml`.",
    )


def _namespaces(view: View, scope: str | None) -> Iterator[ResolvedTogether]:
    for namespace in operator_namespaces(view):
        # packageserver is part of OLM, and comes with each release.
        if scope not in (None, namespace.name) or not (
            namespace.subscriptions or namespace.csvs.keys() - {"packageserver"}
        ):
            continue
        state = namespace_state(view, namespace.name)
        # --catalog may stand for a CatalogSource that the input does not have.
        named = {found.catalog: VisibleCatalog(found.catalog) for found in state.operators if found.catalog}
        catalogs = named | {catalog.key: catalog for catalog in state.catalogs}
        manual = any(subscription.manual for subscription in namespace.subscriptions.values())
        yield ResolvedTogether(state._replace(catalogs=tuple(catalogs.values()), unread=""), automatic=not manual)


def _extensions(view: View, scope: str | None) -> Iterator[ResolvedTogether]:
    for extension in view.all(ClusterExtension):
        if scope in (None, extension.install_namespace):
            catalogs = selected_catalogs(view, extension) or (VisibleCatalog(Key(kinds.CLUSTER_CATALOG, "", "")),)
            state = NamespaceState("", (ManagedOperator.of_extension(extension),), (), catalogs)
            yield ResolvedTogether(state, is_extension=True)
