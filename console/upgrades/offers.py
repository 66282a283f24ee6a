"""The packages that catalogs offer, for `search`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from console.analysis.catalogs import global_catalog_namespaces
from console.model import kinds
from console.model.catalogs import CatalogSource, ClusterCatalog, PackageManifest
from console.model.errors import CannotProceed
from console.olm.catalog import CatalogContent, CatalogPackage, VisibleCatalog
from console.olm.channels import BrokenChannel
from console.session.catalogs import GivenCatalog
from console.session.fresh import FreshView
from console.session.session import Session

_AT_ONCE = 4


class OfferedChannel(NamedTuple):
    name: str
    head: str  # Its version. Empty if the channel has no single head.
    versions: tuple[str, ...]  # The head first.
    deprecation: str = ""


class Offer(NamedTuple):
    package: str
    catalog: str
    default_channel: str
    channels: tuple[OfferedChannel, ...]
    deprecation: str = ""


class Offers(NamedTuple):
    offers: list[Offer]
    notices: list[str]
    unsearched: list[str]  # Why a catalog may have more.


def offers_given(given: Sequence[GivenCatalog], word: str) -> Offers:
    found = (offer for source, content in given for offer in _in_content(content, source or content.name, word))
    return Offers(sorted(found), [], [])


def offers_on_cluster(session: Session, namespace: str | None, word: str) -> Offers:
    """Search the cluster's catalogs or, with a namespace, those that the namespace can use."""
    view, result = FreshView(session).partial, Offers([], [], [])
    places = sorted({namespace, *global_catalog_namespaces(view, namespace)}) if namespace else [None]
    catalogs: list[CatalogSource | ClusterCatalog] = [
        found for place in places for found in view.all(CatalogSource, place)
    ]
    catalogs += (catalog for catalog in view.all(ClusterCatalog) if not catalog.disabled)
    if not all(view.is_complete(kinds.CATALOG_SOURCE, place) for place in places) and (view.live or not catalogs):
        result.unsearched.append("Not every CatalogSource could be listed.")

    def content_of(catalog: CatalogSource | ClusterCatalog) -> CatalogContent | str:
        try:
            return view.catalogs(VisibleCatalog(catalog.key, catalog))
        except CannotProceed as error:
            return error.message

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        contents = list(pool.map(content_of, catalogs))
    for catalog, content in zip(catalogs, contents, strict=True):
        if not isinstance(content, str):
            result.offers.extend(_in_content(content, catalog.key.path, word))
            continue
        listed = view.all(PackageManifest, catalog.namespace) if catalog.namespace else []
        manifests = [manifest for manifest in listed if manifest.catalog == catalog.key]
        result.offers.extend(_of_manifest(found) for found in manifests if word.lower() in found.package.lower())
        if manifests and view.live:
            result.notices.append(f"{content} Only the names in its PackageManifests were searched.")
        else:
            result.unsearched.append(content)
    result.offers.sort()
    return result


def _in_content(content: CatalogContent, catalog: str, word: str) -> Iterator[Offer]:
    wanted = word.lower()
    by_api = {
        name
        for api, names in content.providers.items()
        if wanted in f"{api.kind}.{api.group}".lower()
        for name in names
    }
    for package in content.packages.values():
        if wanted in package.name.lower() or package.name in by_api:
            channels = tuple(_channel(package, name) for name in package.channel_names())
            yield Offer(package.name, catalog, package.default_channel, channels, package.deprecation("olm.package"))


def _channel(package: CatalogPackage, name: str) -> OfferedChannel:
    try:
        chain = [entry.name for entry in package.chain(name).entries]
    except BrokenChannel:
        chain = []
    names = dict.fromkeys((*chain, *(entry.name for entry in package.channels[name])))
    versions = tuple(package.bundles[name].title for name in names)
    return OfferedChannel(name, versions[0] if chain else "", versions, package.deprecation("olm.channel", name))


def _of_manifest(manifest: PackageManifest) -> Offer:
    channels = (
        OfferedChannel(channel.name, channel.head_version, tuple(channel.versions.values()) or (channel.head_version,))
        for channel in manifest.channels
    )
    ordered = sorted(channels, key=lambda channel: (channel.name != manifest.default_channel, channel.name))
    return Offer(manifest.package, manifest.catalog.path, manifest.default_channel, tuple(ordered))
