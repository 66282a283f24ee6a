"""The image registry, and what each catalog image in it serves."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from console.demo.bundle import IMAGES, DemoBundle
from console.demo.packages import CERTIFIED, COMMUNITY, Package
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.errors import CannotProceed
from console.model.images import ImageCheck
from console.olm.catalog import CatalogContent, CatalogPackage
from console.olm.channels import ChannelEntry

OLM_NAMESPACE = "olm"  # Its catalogs serve every namespace.
DEFAULT_CHANNEL = "stable"
Channels = dict[str, list[DemoBundle]]  # Each oldest first.


@dataclass(frozen=True)
class CatalogImage:
    name: str
    packages: tuple[Package, ...]
    inline: bool  # Whether it serves the bundles itself, so that they need no unpack Job.
    namespace: str = OLM_NAMESPACE  # Of its CatalogSource.
    tag: str = "latest"

    @property
    def image(self) -> str:
        return f"{IMAGES}/catalogs/{self.name}:{self.tag}"


CATALOGS = (
    CatalogImage("community-operators", COMMUNITY, inline=True),
    CatalogImage("certified-operators", CERTIFIED, inline=False),
)


@dataclass
class Registry:
    catalogs: dict[str, CatalogImage] = field(default_factory=lambda: {catalog.image: catalog for catalog in CATALOGS})
    withheld: set[str] = field(default_factory=set)  # Images that cannot be pulled.
    withdrawn: set[str] = field(default_factory=set)  # CSVs that the catalogs no longer have.
    _contents: dict[str, tuple[CatalogImage | None, frozenset[str], CatalogContent]] = field(default_factory=dict)

    def has(self, image: str) -> bool:
        return image.startswith(f"{IMAGES}/") and image not in self.withheld

    def find(self, name: str) -> tuple[CatalogImage, Package]:
        """The newest catalog that has the package. Without one, the first catalog and no bundles."""
        for catalog in reversed(self.catalogs.values()):
            for package in catalog.packages:
                if package[0].package == name:
                    return catalog, package
        return CATALOGS[0], ()

    def bundle(self, image: str) -> DemoBundle:
        packages = (package for catalog in reversed(self.catalogs.values()) for package in catalog.packages)
        return next(bundle for package in packages for bundle in package if bundle.bundle_image == image)

    def offers(self, image: str) -> dict[str, Channels]:
        """By package. `stable` has every version, and `stable-<version>` ends at an earlier one."""
        catalog = self.catalogs.get(image)
        offered = {}
        for package in catalog.packages if catalog else ():
            if bundles := [bundle for bundle in package if bundle.name not in self.withdrawn]:
                earlier = {
                    f"{DEFAULT_CHANNEL}-{bundle.version}": bundles[:count]
                    for count, bundle in enumerate(bundles[:-1], 1)
                }
                offered[package[0].package] = {DEFAULT_CHANNEL: bundles} | earlier
        return offered

    def served(self, image: str) -> dict[str, DemoBundle]:
        """By the name of the CSV."""
        return {bundle.name: bundle for channels in self.offers(image).values() for bundle in channels[DEFAULT_CHANNEL]}

    def read(self, catalog: CatalogSource | ClusterCatalog) -> CatalogContent:
        """The `CatalogReader` protocol."""
        if isinstance(catalog, CatalogSource) and catalog.state != "READY":
            raise CannotProceed(f"The catalog is {catalog.state or 'not connected'}, not READY.")
        image, edition = self.catalogs.get(catalog.image), frozenset(self.withdrawn)
        last = self._contents.get(catalog.image)
        if last is None or last[0] is not image or last[1] != edition:
            packages = {name: _package(name, channels) for name, channels in self.offers(catalog.image).items()}
            last = self._contents[catalog.image] = image, edition, CatalogContent(catalog.image, packages)
        return last[2]

    def manifests(self, bundle_image: str) -> list[str]:
        """With `check`, the `Images` protocol."""
        if not self.has(bundle_image):
            raise CannotProceed(f"The registry does not have {bundle_image}.")
        return [msgspec.json.encode(document).decode() for document in self.bundle(bundle_image).manifests()]

    def check(self, images: Iterable[str]) -> dict[str, ImageCheck]:
        return {
            image: ImageCheck(
                self.has(image), (image,), "" if self.has(image) else "The registry does not have this image."
            )
            for image in images
        }


def _package(name: str, channels: Channels) -> CatalogPackage:
    bundles = channels[DEFAULT_CHANNEL]
    replaced = ["", *(bundle.name for bundle in bundles)]
    entries = [
        ChannelEntry(bundle.name, before, skip_range=bundle.skip_range)
        for bundle, before in zip(bundles, replaced, strict=False)
    ]
    return CatalogPackage(
        name,
        DEFAULT_CHANNEL,
        {channel: tuple(entries[: len(members)]) for channel, members in channels.items()},
        {bundle.name: bundle.as_listed() for bundle in bundles},
    )
