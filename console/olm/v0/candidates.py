"""What could satisfy a Subscription or a requirement, in the order in which OLM prefers it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.model.errors import CannotProceed
from console.model.facts import NotInCatalog
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogContent, CatalogPackage, ContentOf, VisibleCatalog
from console.olm.operator import ManagedOperator
from console.olm.requirements import Requirement, RequiresApi, RequiresPackage
from console.olm.versions import precedence


class NotKnown(Exception):
    """OLM's answer depends on something that was not read, or that olmconsole cannot evaluate."""


class NotOffered(Exception):
    """The catalog lacks what a Subscription names."""

    def __init__(self, operator: ManagedOperator, what: NotInCatalog) -> None:
        catalog, channel = operator.catalog.path if operator.catalog else "", "".join(operator.channels)
        place = f"channel {channel}" if channel else "any channel"
        super().__init__(
            {
                "catalog": f"No catalog {catalog} with packages is available to namespace {operator.key.namespace}.",
                "package": f"Package {operator.package} is not in the catalog.",
                "channel": f"Channel {channel} is not in the catalog.",
                "startingCSV": f"Its startingCSV {operator.starting_csv} is not in {place}, so it cannot be installed.",
            }[what]
        )
        self.operator = operator
        self.what = what


class BundleOption(NamedTuple):
    bundle: Bundle
    catalog: Key | None = None  # None for a CSV that is installed.
    channel: str = ""

    @property
    def id(self) -> tuple[str, Key | None, str]:
        return self.bundle.name, self.catalog, self.channel


class Candidates:
    """It reads a catalog only when an answer depends on it."""

    def __init__(self, namespace: str, catalogs: Sequence[VisibleCatalog], content_of: ContentOf) -> None:
        self._catalogs = sorted(
            catalogs, key=lambda catalog: (-catalog.priority, catalog.key.namespace != namespace, catalog.key.name)
        )
        self._content_of = content_of
        self._contents: dict[Key, CatalogContent] = {}
        self._options: dict[ManagedOperator, list[BundleOption]] = {}
        self._meeting: dict[tuple[Key, Requirement], list[BundleOption]] = {}

    def package_of(self, operator: ManagedOperator) -> CatalogPackage:
        catalog = next((catalog for catalog in self._catalogs if catalog.key == operator.catalog), None)
        if catalog is None or not (packages := self._content(catalog).packages):
            raise NotOffered(operator, "catalog")
        if operator.package not in packages:
            raise NotOffered(operator, "package")
        return packages[operator.package]

    def channels_of(self, operator: ManagedOperator) -> list[str]:
        names = self.package_of(operator).channel_names()
        if not (followed := [name for name in names if name in operator.channels or not operator.channels]):
            raise NotOffered(operator, "channel")
        return followed

    def for_subscription(self, operator: ManagedOperator) -> list[BundleOption]:
        if (options := self._options.get(operator)) is None:
            options = self._options[operator] = self._for_subscription(operator)
        return options

    def _for_subscription(self, operator: ManagedOperator) -> list[BundleOption]:
        """Return the options in OLM's order of preference. Keeping the installed version comes last."""
        package, channels, installed = self.package_of(operator), self.channels_of(operator), operator.installed
        if installed:
            if precedence(installed.version) is None:
                raise NotKnown(f"The version of {installed.name} is not known, so skipRange cannot be evaluated.")
            found = [
                (channel, entry)
                for channel in channels
                for entry in package.chain(channel).successors(installed.name, installed.version)
            ]
        elif wanted := operator.starting_csv:
            found = [(name, entry) for name in channels for entry in package.channels[name] if entry.name == wanted]
            if not found:
                raise NotOffered(operator, "startingCSV")
        else:
            found = [(channel, entry) for channel in channels for entry in package.chain(channel).entries]
        offered = [BundleOption(package.bundles[entry.name], operator.catalog, channel) for channel, entry in found]
        return [*offered, BundleOption(installed)] if installed else offered

    def for_requirement(
        self, requirement: Requirement, of: BundleOption, installed: Sequence[Bundle]
    ) -> Iterator[BundleOption]:
        """Return the options in OLM's order: what is installed, then the catalog of the bundle that asks."""
        yield from (BundleOption(bundle) for bundle in installed if meets(bundle, requirement))
        for catalog in sorted(self._catalogs, key=lambda catalog: catalog.key != of.catalog):
            if (catalog.key, requirement) not in self._meeting:
                self._meeting[catalog.key, requirement] = list(self._in_catalog(catalog, requirement))
            yield from self._meeting[catalog.key, requirement]

    def _in_catalog(self, catalog: VisibleCatalog, requirement: Requirement) -> Iterator[BundleOption]:
        content = self._content(catalog)
        names = set(content.packages)
        if isinstance(requirement, RequiresPackage):
            names &= {requirement.package}
        elif isinstance(requirement, RequiresApi):
            names = content.providers.get(requirement.api, set())
        packages = (content.packages[name] for name in names)
        channels = (
            (name != package.default_channel, package.name, name) for package in packages for name in package.channels
        )
        for _, name, channel in sorted(channels):
            package = content.packages[name]
            meeting = {
                entry.name for entry in package.channels[channel] if meets(package.bundles[entry.name], requirement)
            }
            for entry in package.chain(channel).entries if meeting else ():
                if entry.name in meeting:
                    yield BundleOption(package.bundles[entry.name], catalog.key, channel)

    def _content(self, catalog: VisibleCatalog) -> CatalogContent:
        if catalog.key not in self._contents:
            try:
                self._contents[catalog.key] = self._content_of(catalog)
            except CannotProceed as error:
                raise NotKnown(error.message) from None
        return self._contents[catalog.key]


def meets(bundle: Bundle, requirement: Requirement) -> bool:
    if (answer := requirement.met_by(bundle)) is None:
        raise NotKnown(f"A bundle requires {requirement}, and olmconsole does not evaluate CEL rules.")
    return answer
