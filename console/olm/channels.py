"""The order of a channel's entries, and which of them can follow an installed version."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from console.model.text import listing
from console.olm.versions import Precedence, VersionRange, parse_range, precedence

_LEAF = 8


class ChannelEntry(Struct, frozen=True, gc=False, array_like=True):
    name: str
    replaces: str = ""
    skips: tuple[str, ...] = ()
    skip_range: str = ""


class BrokenChannel(Exception):
    """OLM cannot put its entries in order."""


def from_head(package: str, channel: str, entries: Sequence[ChannelEntry]) -> list[ChannelEntry]:
    """The chain of `replaces`, without the entries that another skips."""
    by_name, subject = {entry.name: entry for entry in entries}, f"Channel {channel} of package {package}"
    skipped = {name for entry in entries for name in entry.skips}
    heads = sorted(by_name.keys() - skipped - {entry.replaces for entry in entries})
    if len(heads) != 1:
        raise BrokenChannel(f"{subject} has {f'several heads ({listing(heads, 3)})' if heads else 'no head'}")
    chain: dict[str, ChannelEntry] = {}
    name = heads[0]
    while entry := by_name.get(name):
        if name in chain:
            raise BrokenChannel(f"{subject} has a cycle of `replaces` at {name}")
        chain[name], name = entry, entry.replaces
    return [entry for entry in chain.values() if entry.name not in skipped]


class Edges:
    """Finds successors without looking at every entry, so that a route through a long channel stays quick."""

    def __init__(self, entries: Sequence[ChannelEntry]) -> None:
        self.entries = entries
        self._naming: dict[str, list[int]] = {}
        ranges = []
        for place, entry in enumerate(entries):
            for name in filter(None, (entry.replaces, *entry.skips)):
                self._naming.setdefault(name, []).append(place)
            if entry.skip_range and (versions := parse_range(entry.skip_range)):
                ranges.append(_SkipRange(*versions.bounds(), place, versions))
        self._ranges = _RangeTree(sorted(ranges, key=lambda found: found.lowest)) if ranges else None

    def successors(self, name: str, version: str) -> list[ChannelEntry]:
        """Return the entries that replace or skip the version, in the channel's order."""
        places = set(self._naming.get(name, ()))
        if self._ranges and (parsed := precedence(version)):
            places.update(self._ranges.holding(parsed))
        return [self.entries[place] for place in sorted(places)]


class _SkipRange(NamedTuple):
    lowest: Precedence
    highest: Precedence
    place: int
    versions: VersionRange


class _RangeTree:
    def __init__(self, ranges: list[_SkipRange]) -> None:
        self._lowest, self._highest = ranges[0].lowest, max(found.highest for found in ranges)
        half = len(ranges) // 2
        self._halves = (_RangeTree(ranges[:half]), _RangeTree(ranges[half:])) if len(ranges) > _LEAF else ()
        self._own = [] if self._halves else ranges

    def holding(self, version: Precedence) -> Iterator[int]:
        if self._lowest <= version <= self._highest:
            yield from (found.place for found in self._own if found.versions.holds(version))
            for half in self._halves:
                yield from half.holding(version)
