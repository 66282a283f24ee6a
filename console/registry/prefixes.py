"""Matches and replaces the start of an image's name, by the rules of containers/image."""

from collections.abc import Iterable

from console.model.errors import CannotProceed
from console.registry.reference import ImageReference

EVERY_HOST = "*"  # Our addition to registries.conf, which has no other way to block all that it does not list.


def longest_prefix(prefixes: Iterable[str], name: str) -> str:
    """Return the longest prefix that matches, or "". Between equals, a wildcard wins, as it sorts first."""
    matching = (prefix for prefix in prefixes if _matched_length(prefix, name))
    return min(matching, key=lambda prefix: (-len(prefix), prefix), default="")


def rewritten(image: ImageReference, prefix: str, location: str) -> ImageReference:
    """Return the image with `location` in place of `prefix`, which must match."""
    if not location:
        return image
    name = str(image)
    try:
        result = ImageReference.parse(location + name[_matched_length(prefix, name) :])
        if result.host and result.digest == image.digest:
            return result
    except CannotProceed:
        pass
    raise CannotProceed(f"The mirror or location configured for {prefix} turns {image} into an invalid image name.")


def _matched_length(prefix: str, name: str) -> int:
    host = name.partition("/")[0]
    if prefix == EVERY_HOST:
        return len(host)
    if prefix.startswith("*."):
        hostname = host.partition(":")[0]
        return len(hostname) if hostname.endswith(prefix[1:]) else 0
    # The colon starts a tag, but also a port: on a node too, a prefix without a port matches every port.
    ends_there = name[len(prefix) : len(prefix) + 1] in ("", "/", ":", "@")
    return len(prefix) if name.startswith(prefix) and ends_there else 0
