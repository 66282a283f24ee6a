"""The CSV that an entry asks for: its startingCSV, or else its channel's head."""

from difflib import get_close_matches

from console.desired.state import WantedOperator
from console.engine.refusal import Refused
from console.model.catalogs import PackageManifest
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage
from console.olm.channels import BrokenChannel
from console.olm.operator import ManagedOperator
from console.olm.v0.candidates import Candidates, NotKnown, NotOffered
from console.session.fresh import FreshView
from console.upgrades.versions import version_in


class TargetVersions:
    """It falls back on the PackageManifests where a catalog's content cannot be read."""

    def __init__(self, candidates: Candidates, view: FreshView) -> None:
        self._candidates = candidates
        self._view = view

    def target(self, wanted: WantedOperator, operator: ManagedOperator) -> Bundle:
        """Raises Refused if the catalog does not offer it, InvalidManifest for an unknown version, or NotKnown."""
        if not wanted.version:
            return self.head(operator)
        installed = operator.installed if operator.installed and operator.installed.name == wanted.version else None
        try:
            package, channels = self._package(operator)
        except NotKnown:
            version = version_in(wanted.version, self._manifest(operator))
            return installed or Bundle(wanted.version, operator.package, version)
        if installed:
            return installed
        if wanted.version not in package.bundles and wanted.manifest:
            problem = f"Package {package.name} has no version {wanted.version} in {operator.catalog}."
            raise wanted.manifest.error(("spec", "startingCSV"), problem, _suggestion(wanted.version, package))
        having = [name for name, entries in package.channels.items() if any(e.name == wanted.version for e in entries)]
        if set(having).isdisjoint(channels):
            raise Refused(
                f"Channel {listing(channels)} does not have {wanted.version}.",
                f"That version is in channel {listing(having)}.",
            )
        return package.bundles[wanted.version]

    def head(self, operator: ManagedOperator) -> Bundle:
        try:
            package, channels = self._package(operator)
            return package.bundles[package.chain(channels[0]).entries[0].name]
        except BrokenChannel as error:
            raise Refused(f"{error}, so OLM cannot resolve it.", "Ask the catalog's author to correct it.") from None
        except NotKnown:
            manifest = self._manifest(operator)
            if channel := manifest and manifest.channel("".join(operator.channels)):
                return Bundle(channel.head, operator.package, channel.head_version)
            raise

    def deprecation_warnings(self, operator: ManagedOperator, target: Bundle) -> list[str]:
        try:
            package, channels = self._package(operator)
        except NotKnown:
            return []
        return package.deprecation_warnings(channels, target)

    def _package(self, operator: ManagedOperator) -> tuple[CatalogPackage, list[str]]:
        try:
            return self._candidates.package_of(operator), self._candidates.channels_of(operator)
        except NotOffered as missing:
            offered = self._candidates.package_of(operator).channel_names() if missing.what == "channel" else ()
            instead = (
                f"Its channels are {listing(offered, 20)}." if offered else "`olmconsole search` lists the packages."
            )
            raise Refused(str(missing), instead) from None

    def _manifest(self, operator: ManagedOperator) -> PackageManifest | None:
        key = operator.catalog and PackageManifest.key_for(operator.catalog, operator.package)
        return self._view.get(PackageManifest, key) if key else None


def _suggestion(written: str, package: CatalogPackage) -> str:
    same_version = [name for name, bundle in package.bundles.items() if bundle.version == written.removeprefix("v")]
    if same_version:
        return f"startingCSV takes the name of the CSV, which is {same_version[0]}."
    return f"The most similar names are {listing(get_close_matches(written, package.bundles, 3, cutoff=0))}."
