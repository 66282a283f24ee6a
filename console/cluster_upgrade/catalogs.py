"""Finds the content that each of a cluster's catalogs has on each release."""

import re
from collections.abc import Callable, Sequence

from console.analysis.openshift import Minor
from console.cluster_upgrade.cluster import OpenShiftCluster
from console.mirror.image_set import given_place
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.olm.catalog import CatalogContent, ContentOf, VisibleCatalog
from console.session.catalogs import IMAGE_PREFIX, CatalogArgument, GivenCatalog, stand_in

RELEASE = "{release}"
_RELEASE_IN_TAG = re.compile(r"(?<![\d.])(\d)\.(\d\d?)(?![\d.])")
_MOST_BEHIND = 3  # A tag such as v4.2 on a cluster at 4.16 is the catalog's own version, and not a release.

# Takes a path or docker://IMAGE, and raises CannotProceed.
ReadCatalog = Callable[[str], CatalogContent]


class ReleaseCatalogs:
    def __init__(
        self, cluster: OpenShiftCluster, arguments: Sequence[CatalogArgument], read: ReadCatalog, live: ContentOf | None
    ) -> None:
        """Raises CannotProceed if a --catalog cannot be read. `live` asks the cluster's own catalog pods."""
        self._releases, self._catalogs = cluster.releases, cluster.catalogs
        self._arguments, self._read, self._live = arguments, read, live
        self._given = {
            release: [GivenCatalog(source, read(_for_release(place, release))) for source, place in arguments]
            for release in cluster.releases
        }
        self._contents: dict[tuple[Minor, Key], CatalogContent] = {}
        fixed = (place for _, place in arguments if RELEASE not in place and len(cluster.releases) > 1)
        self.notices = dict.fromkeys(
            f"--catalog {place} has no {RELEASE} in it, so it stays as it is on every release." for place in fixed
        )

    def content(self, release: Minor, catalog: VisibleCatalog) -> CatalogContent:
        key = catalog.key
        if (release, key) not in self._contents:
            try:
                self._contents[release, key] = stand_in(self._given[release], key) or self._find(release, catalog)
            except CannotProceed as error:
                name = key if key.name else f"any {key.kind}"
                raise CannotProceed(f"The content of {name} on OpenShift {release} was not read. {error}") from None
        return self._contents[release, key]

    def image(self, release: Minor, key: Key, package: str) -> str:
        """Return the catalog image from which to mirror this package, or nothing if no image is known."""
        catalog = self._catalogs[key]
        place = given_place(self._arguments, self._given[release], self.content(release, catalog).packages[package])
        if place.startswith(IMAGE_PREFIX):
            return _for_release(place, release).removeprefix(IMAGE_PREFIX)
        image = catalog.record.image if catalog.record else ""
        if RELEASE in place and image:
            return self._retagged(image, release) or f"{_split(image)[0]}:v{release}"
        return image if place else self._image_on(release, image)

    def _find(self, release: Minor, catalog: VisibleCatalog) -> CatalogContent:
        if catalog.record is None:
            raise CannotProceed(f"The {catalog.key.kind} was not found.", "Give its content with --catalog.")
        image, current = catalog.record.image, self._releases[0]
        if (later := self._image_on(release, image)) != image:
            return self._read(IMAGE_PREFIX + later)
        if (retagged := self._retagged(image, current)) is None and len(self._releases) > 1:
            lacks = "release in the tag of its image" if image else "image"
            self._note(f"{catalog.key} has no {lacks}, so it stays as it is on every release.")
        elif retagged and retagged != image and release == current:
            self._note(f"The cluster is on {current}, and {catalog.key} is still {image}. Set its image to {retagged}.")
        try:
            if image:
                return self._read(IMAGE_PREFIX + image)
            raise CannotProceed("It has no image.", "Give its content with --catalog.")
        except CannotProceed as error:
            if self._live is None:
                raise
            content = self._live(catalog)
            self._note(f"{catalog.key} was read from the cluster, which may not report minKubeVersion. {error.message}")
            return content

    def _image_on(self, release: Minor, image: str) -> str:
        return image if release == self._releases[0] else self._retagged(image, release) or image

    def _retagged(self, image: str, release: Minor) -> str | None:
        """Return None if the image has no release in its tag. A digest never follows the release."""
        (name, tag), current = _split(image), self._releases[0]
        for match in _RELEASE_IN_TAG.finditer("" if "@" in image else tag):
            if Minor(4, current.minor - _MOST_BEHIND) <= Minor(int(match[1]), int(match[2])) <= self._releases[-1]:
                return f"{name}:{tag[: match.start()]}{release}{tag[match.end() :]}"
        return None

    def _note(self, notice: str) -> None:
        self.notices[notice] = None


def _for_release(place: str, release: Minor) -> str:
    return place.replace(RELEASE, str(release))


def _split(image: str) -> tuple[str, str]:
    """Return the name and the tag. A colon before the last slash belongs to the registry's port."""
    name, colon, tag = (tagged := image.partition("@")[0]).rpartition(":")
    return (name, tag) if colon and "/" not in tag else (tagged, "")
