"""The smallest ImageSetConfiguration that mirrors some bundles and leaves the routes to them as they are."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from console.mirror.filtering import PackageFilter, VersionBounds, filtered
from console.model.errors import CannotProceed
from console.model.fields import Json
from console.model.kinds import Key
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogContent, CatalogPackage
from console.olm.channels import BrokenChannel
from console.olm.operator import Pick
from console.olm.validity import faults_of
from console.olm.versions import LOWEST, precedence
from console.session.catalogs import CatalogArgument, GivenCatalog

# How much of a package is kept. It is widened only while the filtered catalog is invalid or resolves differently.
_NEEDED, _UP_TO_HEAD, _WHOLE_CHANNELS, _ALL_CHANNELS = range(4)


class NeededEntry(NamedTuple):
    image: str  # Of the catalog.
    package: CatalogPackage
    channel: str
    bundle: Bundle


class ImageSet(NamedTuple):
    filters: Mapping[str, Mapping[str, PackageFilter]]  # By the catalog's image, and then by package.
    catalogs: Mapping[str, CatalogContent]  # As oc-mirror would write them, by image.

    def document(self) -> Json:
        operators = [
            {"catalog": image, "packages": [_package_document(name, packages[name]) for name in sorted(packages)]}
            for image, packages in sorted(self.filters.items())
        ]
        return {
            "apiVersion": "mirror.openshift.io/v2alpha1",
            "kind": "ImageSetConfiguration",
            "mirror": {"operators": operators},
        }

    def content(self, images: Collection[str]) -> CatalogContent:
        """Return the mirror of a catalog whose packages come from these images."""
        found = [self.catalogs[image] for image in images if image in self.catalogs]
        if len(found) == 1:
            return found[0]
        return CatalogContent("mirror", {name: package for one in found for name, package in one.packages.items()})


def given_place(arguments: Sequence[CatalogArgument], given: Sequence[GivenCatalog], package: CatalogPackage) -> str:
    """Return the --catalog from which this package was read, or nothing if it came from elsewhere."""
    pairs = zip(arguments, given, strict=True)
    return next((place for (_, place), (_, content) in pairs if content.packages.get(package.name) is package), "")


def needed_entry(pick: Pick, content: CatalogContent, image: str) -> NeededEntry:
    if not image:
        raise _no_image(pick.catalog)
    return NeededEntry(image, content.packages[pick.bundle.package], pick.channel, pick.bundle)


def _no_image(catalog: Key) -> CannotProceed:
    return CannotProceed(
        f"The image of {catalog} is not known, and an ImageSetConfiguration must name it.",
        "Give the catalog as --catalog docker://IMAGE.",
    )


def smallest_image_set(needs: Iterable[NeededEntry], changed_routes: Callable[[ImageSet], set[str]]) -> ImageSet:
    """`changed_routes` resolves again on the filtered catalogs, and returns the packages whose routes differ."""
    grouped: dict[tuple[str, str], list[NeededEntry]] = {}
    for need in needs:
        grouped.setdefault((need.image, need.package.name), []).append(need)
    widths = Counter[str]()
    while True:
        filters, catalogs = dict[str, dict[str, PackageFilter]](), dict[str, CatalogContent]()
        for (image, name), entries in grouped.items():
            filters.setdefault(image, {})[name], package = _valid_filter(entries, widths[name])
            catalogs.setdefault(image, CatalogContent(image)).packages[name] = package
        if not (changed := changed_routes(image_set := ImageSet(filters, catalogs))):
            return image_set
        if all(widths[name] == _ALL_CHANNELS for name in changed):
            raise CannotProceed(
                f"Could not find a filter that keeps the planned upgrade routes of {listing(sorted(changed))}.",
                "Mirror those packages with `full: true`.",
            )
        widths.update(name for name in changed if widths[name] < _ALL_CHANNELS)


def _valid_filter(needs: list[NeededEntry], least: int) -> tuple[PackageFilter, CatalogPackage]:
    package, fault = needs[0].package, ""
    for width in range(least, _ALL_CHANNELS + 1):
        try:
            kept = filtered(package, wanted := _filter(needs, width))
        except BrokenChannel as error:
            fault = str(error)
            continue
        listed = {(channel, entry.name) for channel, entries in kept.channels.items() for entry in entries}
        lost = (need for need in needs if (need.channel, need.bundle.name) not in listed)
        faults = (*faults_of(kept), *(f"It would leave out {need.bundle.name}" for need in lost))
        if not faults:
            return wanted, kept
        fault = faults[0]
    raise CannotProceed(
        f"oc-mirror cannot filter package {package.name} of {needs[0].image} by version. {fault}.",
        "Mirror that package with `full: true`.",
    )


def _filter(needs: list[NeededEntry], width: int) -> PackageFilter:
    package, channels = needs[0].package, {}
    for name in package.channel_names():
        bundles = [need.bundle for need in needs if need.channel == name]
        if bundles or width == _ALL_CHANNELS:
            entries = package.chain(name).entries[:1] if width == _UP_TO_HEAD else package.channels[name]
            bundles += (package.bundles[entry.name] for entry in entries if width > _NEEDED)
            versions = sorted((bundle.version for bundle in bundles), key=lambda found: precedence(found) or LOWEST)
            channels[name] = VersionBounds(versions[0], versions[-1])
    # The first in OLM's order becomes the default, so OLM looks for a dependency in the same order as before.
    return PackageFilter(next(iter(channels), ""), channels)


def _package_document(name: str, wanted: PackageFilter) -> Json:
    channels = [
        {"name": channel, "minVersion": bounds.lowest, "maxVersion": bounds.highest}
        for channel, bounds in sorted(wanted.channels.items())
    ]
    return {"name": name, "defaultChannel": wanted.default_channel, "channels": channels}
