"""Image manifests and multi-architecture indexes, in the OCI and Docker formats."""

from dataclasses import dataclass

from console.model.fields import Fields
from console.registry.errors import PullFailed
from console.registry.reference import DIGEST

MEDIA_TYPES = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
    # We cannot unpack these, but a registry may deny having an image whose type we do not accept.
    "application/vnd.docker.distribution.manifest.v1+prettyjws",
    "application/vnd.docker.distribution.manifest.v1+json",
)


@dataclass(frozen=True, slots=True)
class BlobDescriptor:
    """A descriptor's `urls` are left out: a blob is read only from the registry."""

    digest: str
    size: int


@dataclass(frozen=True, slots=True)
class ImageManifest:
    digest: str
    config: BlobDescriptor | None = None
    """None for an index."""
    layers: tuple[BlobDescriptor, ...] = ()
    preferred: str = ""
    """The digest of the manifest to read next, if this is an index with a Linux image."""


def parse_manifest(digest: str, document: Fields) -> ImageManifest:
    if "manifests" not in document.raw:
        layers = tuple(map(_descriptor, document.each("layers")))
        return ImageManifest(digest, _descriptor(document.at("config")), layers)
    # Signatures and attestations have the system "unknown". Catalogs and bundles hold data, so any Linux image will do.
    linux = [entry for entry in document.each("manifests") if entry.at("platform").text("os") in ("linux", "")]
    linux.sort(key=lambda entry: entry.at("platform").text("architecture") != "amd64")
    return ImageManifest(digest, preferred=_descriptor(linux[0]).digest if linux else "")


def _descriptor(entry: Fields) -> BlobDescriptor:
    if not DIGEST.fullmatch(entry.text("digest")) or entry.number("size", -1) < 0:
        raise PullFailed("The image manifest has an entry without a valid digest and size.")
    return BlobDescriptor(entry.text("digest"), entry.number("size"))
