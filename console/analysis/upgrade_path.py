"""The versions that OLM would install, one after another, by the rules of its resolver.

Dependencies and constraints are not solved, so OLM may pass over a version whose own cannot be met.
"""

from collections.abc import Sequence
from typing import NamedTuple

from semver import Version

from console.model.catalog_content import CatalogPackage, ChannelEntry
from console.model.text import listing
from console.model.version_ranges import in_range


class UpgradePath(NamedTuple):
    hops: tuple[str, ...] = ()  # The names of CSVs.
    head: str = ""
    reaches_head: bool = False
    problem: str = ""  # Why OLM cannot use the channel at all.


class BrokenChannel(Exception):
    """OLM cannot put its entries in order."""


def upgrade_path(package: CatalogPackage, channel: str, csv: str, version: str) -> UpgradePath:
    """With no channel, OLM looks in the default one first, and then in the others by name."""
    names = sorted(package.channels, key=lambda name: (name != package.default_channel, name))
    try:
        ordered = [
            entry for name in names if channel in ("", name) for entry in _from_head(name, package.channels[name])
        ]
    except BrokenChannel as error:
        return UpgradePath(problem=str(error))
    return _follow(package, ordered, csv, version)


def extension_path(package: CatalogPackage, channels: Sequence[str], bundle: str, version: str) -> UpgradePath:
    """OLM v1 takes the successor with the highest version, in any of the channels."""
    entries = (
        entry
        for name, members in package.channels.items()
        for entry in members
        if (name in channels or not channels) and Version.is_valid(package.bundle(entry.name).version)
    )
    ordered = sorted(entries, key=lambda entry: Version.parse(package.bundle(entry.name).version), reverse=True)
    return _follow(package, ordered, bundle, version)


def _follow(package: CatalogPackage, best_first: Sequence[ChannelEntry], csv: str, version: str) -> UpgradePath:
    if not best_first:
        return UpgradePath(problem="The channel has no entry.")
    head, seen = best_first[0].name, [csv]
    while csv and csv != head:
        successors = (
            entry.name
            for entry in best_first
            if entry.name not in seen and not package.bundle(entry.name).withdrawn
            if csv in (entry.replaces, *entry.skips) or (entry.skip_range and in_range(version, entry.skip_range))
        )
        if not (csv := next(successors, "")):
            break
        seen.append(csv)
        version = package.bundle(csv).version
    return UpgradePath(tuple(seen[1:]), head, seen[-1] == head)


def _from_head(channel: str, entries: Sequence[ChannelEntry]) -> list[ChannelEntry]:
    """The chain of `replaces`, without the entries that another skips. Only these can be upgraded to."""
    by_name = {entry.name: entry for entry in entries}
    skipped = {name for entry in entries for name in entry.skips}
    heads = sorted(by_name.keys() - skipped - {entry.replaces for entry in entries})
    if len(heads) != 1:
        found = f"several heads ({listing(heads, 3)})" if heads else "no head"
        raise BrokenChannel(f"Channel {channel} has {found}, so OLM cannot resolve it.")
    chain: dict[str, ChannelEntry] = {}
    name = heads[0]
    while entry := by_name.get(name):
        if name in chain:
            raise BrokenChannel(f"Channel {channel} has a cycle of `replaces` at {name}, so OLM cannot resolve it.")
        chain[name], name = entry, entry.replaces
    return [entry for entry in chain.values() if entry.name not in skipped]
