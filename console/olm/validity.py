"""What makes `opm serve` refuse a file-based catalog. It refuses all of it for one fault."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from console.model.text import listing
from console.olm.catalog import CatalogPackage
from console.olm.channels import BrokenChannel, ChannelEntry
from console.olm.versions import parse_range, precedence

Item = TypeVar("Item")

_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")


def faults_of(package: CatalogPackage) -> Iterator[str]:
    """Yield each fault as a sentence without its final period."""
    yield from (f"Package {package.name} {fault}" for fault in _package_faults(package))
    for name, entries in package.channels.items():
        try:
            package.chain(name)
        except BrokenChannel as error:
            yield str(error)
        else:
            yield from (f"Channel {name} of package {package.name} {fault}" for fault in _channel_faults(entries))


def _package_faults(package: CatalogPackage) -> Iterator[str]:
    listed, bundles = {entry.name for entries in package.channels.values() for entry in entries}, package.bundles
    if lacking := sorted(listed - bundles.keys()):
        yield f"has no olm.bundle entry for {listing(lacking, 3)}"
    if not package.channels:
        yield "has no olm.channel"
    if not package.default_channel:
        yield "has no defaultChannel"
    elif package.default_channel not in package.channels:
        yield f"has the defaultChannel {package.default_channel}, but no channel with that name"
    if not _DNS_LABEL.fullmatch(package.name):
        yield "has a name that is not a DNS label"
    for bundle in bundles.values():
        if not bundle.version:
            yield f"has no version for {bundle.name}"
        elif precedence(bundle.version) is None:
            yield f"has an invalid semantic version for {bundle.name}: {bundle.version}"
        elif bundle.package != package.name:
            yield f"contains {bundle.name}, whose olm.package property names {bundle.package or 'no package'}"
        if not (bundle.image or bundle.manifests):
            yield f"has no image for {bundle.name}"
        if bundle.name not in listed:
            yield f"contains {bundle.name}, which is not in any channel"
    for version, _ in _repeated((bundle.version, bundle.release) for bundle in bundles.values()):
        yield f"has several bundles of version {version}"
    for schema, present in (("olm.channel", package.channels), ("olm.bundle", bundles)):
        for name in package.deprecations.get(schema, {}).keys() - present.keys():
            yield f"deprecates the {schema} {name}, which it does not have"


def _channel_faults(entries: tuple[ChannelEntry, ...]) -> Iterator[str]:
    yield from (f"lists {name} twice" for name in _repeated(entry.name for entry in entries))
    for entry in entries:
        if entry.skip_range and parse_range(entry.skip_range) is None:
            yield f"has an invalid skipRange for {entry.name}: '{entry.skip_range}'"
        if "" in entry.skips:
            yield f"has an empty name in the skips of {entry.name}"
    unreached = {entry.name: entry for entry in entries}
    skipped = {name for entry in entries for name in entry.skips}
    name = min(unreached.keys() - skipped - {entry.replaces for entry in entries})
    while name not in skipped and (reached := unreached.pop(name, None)):
        name = reached.replaces
    if stranded := sorted(unreached.keys() - skipped):
        yield f"contains {listing(stranded, 3)}, which has no upgrade path to the channel's head"


def _repeated(items: Iterable[Item]) -> list[Item]:
    return [item for item, times in Counter(items).items() if times > 1]
