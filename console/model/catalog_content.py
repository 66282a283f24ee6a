"""What a file-based catalog says of upgrades. A PackageManifest lists the same entries, but not their edges."""

from msgspec import Struct


class ChannelEntry(Struct, frozen=True):
    name: str
    replaces: str = ""
    skips: tuple[str, ...] = ()
    skip_range: str = ""


class CatalogBundle(Struct, frozen=True):
    version: str = ""
    max_openshift_versions: tuple[str, ...] = ()  # As written. More than one is invalid.
    withdrawn: bool = False  # It has the property olm.deprecated, so the resolver never picks it.


class CatalogPackage(Struct):
    name: str
    default_channel: str = ""
    channels: dict[str, tuple[ChannelEntry, ...]] = {}
    bundles: dict[str, CatalogBundle] = {}
    deprecations: dict[tuple[str, str], str] = {}  # Messages, by the schema and the name that they refer to.

    def bundle(self, name: str) -> CatalogBundle:
        return self.bundles.get(name, CatalogBundle())


class CatalogContent(Struct):
    name: str
    packages: dict[str, CatalogPackage] = {}
    notices: list[str] = []
