"""Where an operator stands in the channels that it follows."""

from console.model.kinds import Key
from console.olm.catalog import CatalogPackage
from console.olm.operator import ManagedOperator, Pick


def followed_channels(operator: ManagedOperator, package: CatalogPackage) -> list[str]:
    """Return those that the package has, in OLM's order."""
    return [name for name in package.channel_names() if name in operator.channels or not operator.channels]


def channel_listing(operator: ManagedOperator, package: CatalogPackage) -> str:
    """Return the first of its channels that has the installed version, if any does."""
    name = operator.installed.name if operator.installed else ""
    followed = followed_channels(operator, package) if name in package.bundles else ()
    return next((channel for channel in followed if any(entry.name == name for entry in package.channels[channel])), "")


def resting_entry(operator: ManagedOperator, catalog: Key, package: CatalogPackage) -> Pick | None:
    """Return the one entry that a catalog needs for an operator that stays: its own, or else its successor."""
    if not (installed := operator.installed) or not (followed := followed_channels(operator, package)):
        return None
    if channel := channel_listing(operator, package):
        return Pick(package.bundles[installed.name], catalog, channel, operator.key)
    successors = ((name, package.chain(name).successors(installed.name, installed.version)) for name in followed)
    head = (followed[0], package.chain(followed[0]).entries)
    channel, entries = next(((name, entries) for name, entries in successors if entries), head)
    return Pick(package.bundles[entries[0].name], catalog, channel, operator.key)


def is_hop_of(operator: ManagedOperator, pick: Pick) -> bool:
    """Whether the pick upgrades that operator, in a catalog and a channel that it follows."""
    own = pick.operator == operator.key and pick.bundle.package == operator.package
    return (
        own
        and operator.catalog in (None, pick.catalog)
        and (pick.channel in operator.channels or not operator.channels)
    )
