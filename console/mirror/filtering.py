"""What oc-mirror v2 keeps of a package, given channels with a minVersion and a maxVersion.

It adds no dependency, rewrites no edge, and does not look at a skipRange.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from console.olm.catalog import CatalogPackage
from console.olm.channels import ChannelEntry
from console.olm.v1.version_ranges import allows


class VersionBounds(NamedTuple):
    lowest: str
    highest: str


class PackageFilter(NamedTuple):
    default_channel: str
    channels: Mapping[str, VersionBounds]


def filtered(package: CatalogPackage, wanted: PackageFilter) -> CatalogPackage:
    """Return the package as oc-mirror would write it, valid or not. Raises BrokenChannel where oc-mirror would stop."""
    channels, names = {}, set[str]()
    for channel, bounds in wanted.channels.items():
        kept = _kept(package, channel, bounds)
        names |= kept
        if entries := tuple(entry for entry in package.channels[channel] if entry.name in kept):
            channels[channel] = entries
    present = {"olm.package": {""}, "olm.channel": set(wanted.channels), "olm.bundle": names}
    return CatalogPackage(
        package.name,
        wanted.default_channel,
        channels,
        {name: bundle for name, bundle in package.bundles.items() if name in names},
        {
            schema: {name: text for name, text in notices.items() if name in present.get(schema, ())}
            for schema, notices in package.deprecations.items()
        },
        package.lifecycles,
    )


def _kept(package: CatalogPackage, channel: str, bounds: VersionBounds) -> set[str]:
    """It keeps one stretch of the chain of `replaces`, so that the channel has one head, with the skips in range.

    A name counts if the package has that bundle, even if this channel does not list it.
    """
    written = f">={bounds.lowest} <={bounds.highest}"
    in_range = {name for name, bundle in package.bundles.items() if allows(written, bundle.version)}
    chain = _chain(package, channel)
    # An entry is needed if it is the oldest through which some version in the range is reached.
    needed, reached = [], set[str]()
    for place, entry in reversed(list(enumerate(chain))):
        if new := in_range.intersection((entry.name, *entry.skips)) - reached:
            needed.append(place)
            reached |= new
    stretch = chain[needed[-1] : needed[0] + 1] if needed else ()
    return {name for entry in stretch for name in (entry.name, *in_range.intersection(entry.skips))}


def _chain(package: CatalogPackage, channel: str) -> Sequence[ChannelEntry]:
    """Unlike OLM's chain, it has the entries that another skips, and ends with a name that the channel lacks."""
    by_name = {entry.name: entry for entry in package.channels[channel]}
    chain = [package.chain(channel).entries[0]]
    while name := chain[-1].replaces:
        chain.append(by_name.get(name, ChannelEntry(name)))
    return chain
