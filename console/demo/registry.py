"""The image registry, and what each catalog image in it serves."""

from dataclasses import dataclass, field

from console.demo.bundle import IMAGES, Bundle
from console.demo.packages import CERTIFIED, COMMUNITY, Package

DEFAULT_CHANNEL = "stable"
Channels = dict[str, list[Bundle]]  # Each oldest first.


@dataclass(frozen=True)
class CatalogImage:
    name: str
    packages: tuple[Package, ...]
    inline: bool  # Whether it serves the bundles itself, so that they need no unpack Job.

    @property
    def image(self) -> str:
        return f"{IMAGES}/catalogs/{self.name}:latest"


CATALOGS = (
    CatalogImage("community-operators", COMMUNITY, inline=True),
    CatalogImage("certified-operators", CERTIFIED, inline=False),
)


def catalog_image(image: str) -> CatalogImage | None:
    return next((catalog for catalog in CATALOGS if catalog.image == image), None)


@dataclass
class Registry:
    withheld: set[str] = field(default_factory=set)  # Images that cannot be pulled.
    withdrawn: set[str] = field(default_factory=set)  # CSVs that the catalogs no longer have.

    def has(self, image: str) -> bool:
        return image.startswith(f"{IMAGES}/") and image not in self.withheld

    def offers(self, image: str) -> dict[str, Channels]:
        """By package. `stable` has every version, and `stable-<version>` ends at an earlier one."""
        catalog = catalog_image(image)
        offered = {}
        for package in catalog.packages if catalog else ():
            if bundles := [bundle for bundle in package if bundle.name not in self.withdrawn]:
                earlier = {
                    f"{DEFAULT_CHANNEL}-{bundle.version}": bundles[:count]
                    for count, bundle in enumerate(bundles[:-1], 1)
                }
                offered[package[0].package] = {DEFAULT_CHANNEL: bundles} | earlier
        return offered
