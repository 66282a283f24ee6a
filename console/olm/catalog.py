"""The content of a catalog: packages, channels and edges. A PackageManifest lists the entries, but not their edges."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, Protocol

from msgspec import Struct

from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import GroupVersionKind
from console.model.kinds import Key
from console.model.masking import masked_text
from console.olm.bundle import Bundle
from console.olm.channels import ChannelEntry, Edges, from_head


class Lifecycle(Struct, frozen=True, gc=False):
    """What a catalog says about the support of one minor version of a package."""

    support_ends: str = ""  # A date, as YYYY-MM-DD.
    openshift_releases: tuple[str, ...] = ()


class CatalogPackage(Struct, dict=True):
    name: str
    default_channel: str = ""
    channels: dict[str, tuple[ChannelEntry, ...]] = {}
    bundles: dict[str, Bundle] = {}
    deprecations: dict[str, dict[str, str]] = {}  # Messages, by the schema and then the name that they refer to.
    lifecycles: dict[str, Lifecycle] = {}  # By major.minor version.

    def deprecation(self, schema: str, name: str = "") -> str:
        return self.deprecations.get(schema, {}).get(name, "")

    def deprecation_warnings(self, channels: Iterable[str], bundle: Bundle) -> list[str]:
        """A sentence for each of the package, these channels and this version that is deprecated."""
        subjects = (
            (f"Package {self.name}", self.deprecation("olm.package")),
            *((f"Channel {name}", self.deprecation("olm.channel", name)) for name in channels),
            (f"Version {bundle.title}", self.deprecation("olm.bundle", bundle.name)),
        )
        return [f"{subject} is deprecated: {notice}" for subject, notice in subjects if notice]

    def deprecate(self, schema: str, name: str, message: str) -> None:
        self.deprecations.setdefault(schema, {})[name] = masked_text(message.strip())

    def channel_names(self) -> list[str]:
        """In the order in which OLM looks at them."""
        return sorted(self.channels, key=lambda name: (name != self.default_channel, name))

    def chain(self, channel: str) -> Edges:
        """What OLM v0 can install from this channel, the head first. Raises BrokenChannel."""
        if channel not in self._chains:
            self._chains[channel] = Edges(from_head(self.name, channel, self.channels[channel]))
        return self._chains[channel]

    @cached_property
    def _chains(self) -> dict[str, Edges]:
        return {}


class CatalogContent(Struct, dict=True):
    name: str
    packages: dict[str, CatalogPackage] = {}
    notices: list[str] = []

    @cached_property
    def providers(self) -> dict[GroupVersionKind, set[str]]:
        """The packages that have a bundle with each API."""
        providers: dict[GroupVersionKind, set[str]] = {}
        for package in self.packages.values():
            for bundle in package.bundles.values():
                for api in bundle.provides:
                    providers.setdefault(api, set()).add(package.name)
        return providers


class VisibleCatalog(NamedTuple):
    """One that the resolver consults."""

    key: Key
    record: CatalogSource | ClusterCatalog | None = None  # None if it was not read.

    @property
    def priority(self) -> int:
        return self.record.priority if self.record else 0


# Raises CannotProceed for a catalog whose content is not known.
ContentOf = Callable[[VisibleCatalog], CatalogContent]


class CatalogReader(Protocol):
    def read(self, catalog: CatalogSource | ClusterCatalog) -> CatalogContent:
        """What it serves now. It only reads, and raises CannotProceed with the reason if it cannot."""
