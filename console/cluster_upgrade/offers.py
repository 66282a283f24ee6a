"""What the catalogs of one release offer to an operator, as the resolver of OLM v0 or v1 sees it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from console.analysis.openshift import Minor, blocks_upgrade, kubernetes_of, minor_of
from console.cluster_upgrade.plan import ObstacleKind
from console.model.kinds import Key
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage
from console.olm.followed_channels import followed_channels
from console.olm.operator import ManagedOperator, Pick
from console.olm.v0.resolver import NamespaceState


class StageFailure(NamedTuple):
    key: Key
    kind: ObstacleKind
    reason: str


class StageProgress(NamedTuple):
    state: NamespaceState
    picks: tuple[Pick, ...] = ()
    failures: tuple[StageFailure, ...] = ()


class ReleaseOffers(ABC):
    """A method that needs a catalog that cannot be read raises NotKnown."""

    def __init__(self, release: Minor, next_release: Minor | None) -> None:
        self.release = release
        self.next_release = next_release

    @abstractmethod
    def locate(self, operator: ManagedOperator) -> tuple[Key, CatalogPackage] | None:
        """Return its package and the catalog that has it, or None if the package is gone."""

    @abstractmethod
    def successors(self, operator: ManagedOperator) -> list[Pick]:
        """Return each version to which an edge leads, in the order in which OLM prefers them."""

    @abstractmethod
    def upgrades(self, operator: ManagedOperator) -> Iterator[tuple[ManagedOperator, bool]]:
        """Yield the operator after each hop that a person can ask for, and whether OLM prefers another."""

    @abstractmethod
    def next_by_itself(self, operator: ManagedOperator) -> Pick | None:
        """Return the hop that OLM takes without being asked."""

    @abstractmethod
    def stranded(self, operator: ManagedOperator) -> str:
        """Return why OLM cannot go on from the installed version, in a package and channel that exist."""

    @abstractmethod
    def run_by_itself(self, state: NamespaceState) -> StageProgress:
        """Return all that OLM does without being asked."""

    @abstractmethod
    def carry_out(self, state: NamespaceState, wanted: Mapping[Key, ManagedOperator]) -> StageProgress:
        """Return what it takes to bring these operators to those channels and versions."""

    def unmet(self, bundle: Bundle, operator: ManagedOperator) -> list[str]:
        """Return a sentence for each requirement of the bundle that nothing can meet."""
        return []

    def dead_end(self, operator: ManagedOperator) -> tuple[ObstacleKind, str] | None:
        if (located := self.locate(operator)) is None:
            return ObstacleKind.GONE, f"Package {operator.package} is not in the catalog for OpenShift {self.release}."
        if not followed_channels(operator, located[1]):
            channels = listing(operator.channels)
            return ObstacleKind.GONE, f"Channel {channels} is not in the catalog for OpenShift {self.release}."
        if reason := self.stranded(operator):
            title = installed_of(operator).title
            return (
                ObstacleKind.STRANDED,
                f"{title} has no upgrade path in the catalog for OpenShift {self.release}. {reason}",
            )
        return None

    def blocks(self, bundle: Bundle) -> bool:
        """Whether it keeps the cluster from leaving this release."""
        return self.next_release is not None and blocks_upgrade(bundle.max_openshift_versions, self.next_release)

    def too_new(self, bundle: Bundle) -> str:
        """Return why the bundle cannot run on this release's Kubernetes. Its patch version is not known."""
        lowest, running = minor_of(bundle.min_kube_version), kubernetes_of(self.release)
        if lowest is None or lowest <= running:
            return ""
        return f"{bundle.name} needs Kubernetes {bundle.min_kube_version}, and OpenShift {self.release} has {running}."


def installed_of(operator: ManagedOperator) -> Bundle:
    """The planner gives each operator a version before it starts."""
    assert operator.installed
    return operator.installed
