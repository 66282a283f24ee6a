"""The image registry, and what each catalog image in it serves."""

from dataclasses import dataclass, field

from console.demo.bundle import IMAGES, Bundle
from console.demo.packages import CERTIFIED, COMMUNITY, Package

OLM_NAMESPACE = "olm"  # Its catalogs serve every namespace.
DEFAULT_CHANNEL = "stable"
Channels = dict[str, list[Bundle]]  # Each oldest first.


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

    def has(self, image: str) -> bool:
        return image.startswith(f"{IMAGES}/") and image not in self.withheld

    def find(self, name: str) -> tuple[CatalogImage, Package]:
        """The newest catalog that has the package. Without one, the first catalog and no bundles."""
        for catalog in reversed(self.catalogs.values()):
            for package in catalog.packages:
                if package[0].package == name:
                    return catalog, package
        return CATALOGS[0], ()

    def bundle(self, image: str) -> Bundle:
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
