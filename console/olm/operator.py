"""An operator that OLM v0 or v1 manages, and where OLM would take it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, Self

from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.olm.bundle import Bundle, installed_bundle
from console.olm.versions import is_newer


class ManagedOperator(NamedTuple):
    key: Key  # Of its Subscription or ClusterExtension.
    package: str
    channels: tuple[str, ...] = ()  # None of them means any. Only a ClusterExtension can have several.
    installed: Bundle | None = None
    catalog: Key | None = None  # A Subscription's.
    starting_csv: str = ""
    version_range: str = ""  # A ClusterExtension's.
    self_certified: bool = False

    @classmethod
    def of_subscription(cls, subscription: Subscription, csv: Csv | None) -> Self:
        package, channels = subscription.package, (subscription.channel,) if subscription.channel else ()
        installed = installed_bundle(csv, package) if csv else None
        return cls(subscription.key, package, channels, installed, subscription.catalog, subscription.starting_csv)

    @classmethod
    def of_extension(cls, extension: ClusterExtension) -> Self:
        name, package = extension.installed_bundle, extension.package
        return cls(
            extension.key,
            package,
            extension.channels,
            Bundle(name, package, extension.installed_version) if name else None,
            version_range=extension.version_range,
            self_certified=extension.self_certified,
        )

    def with_version_from(self, bundles: Mapping[str, Bundle]) -> Self:
        """Take the installed version from its package's bundles if the CSV was not read."""
        if self.installed and not self.installed.version:
            return self._replace(installed=bundles.get(self.installed.name, self.installed))
        return self


class Pick(NamedTuple):
    """A bundle that the resolver has chosen to install."""

    bundle: Bundle
    catalog: Key
    channel: str
    operator: Key  # That it is for. A new dependency has the key of the operator that led to it.
    replaces: Bundle | None = None
    is_dependency: bool = False


class Hop(NamedTuple):
    pick: Pick
    companions: tuple[Pick, ...] = ()  # New dependencies, and upgrades of neighbours that cannot be left out.
    after: tuple[Pick, ...] = ()  # The neighbours' upgrades that must be installed before OLM plans it.
    pinned: bool = False  # OLM prefers another successor, and plans this one only while it is pinned.

    @property
    def bundle(self) -> Bundle:
        return self.pick.bundle

    @property
    def picks(self) -> tuple[Pick, ...]:
        return self.pick, *self.companions

    @property
    def subscribed_csvs(self) -> dict[Key, str]:
        """The CSV that it installs for each Subscription that exists already."""
        return {pick.operator: pick.bundle.name for pick in self.picks if not pick.is_dependency}


class RouteEnd(StrEnum):
    """Scripts read these in the JSON."""

    HEAD = "head"
    PINNED = "pinned"  # By a ClusterExtension's version range, or before a deprecated version.
    HELD = "held"  # An edge leads on, and a requirement forbids it.
    STRANDED = "stranded"
    AHEAD = "ahead"
    FAILS = "fails"  # OLM reports an error, and installs nothing.
    UNKNOWN = "unknown"


class UpgradeRoute(NamedTuple):
    """The versions that OLM would install, one after another."""

    hops: tuple[Hop, ...]
    end: RouteEnd
    reason: str = ""  # Empty at the head.
    head: Bundle | None = None

    @property
    def is_known(self) -> bool:
        """At least in its first hop."""
        return bool(self.hops) or self.end is not RouteEnd.UNKNOWN

    def place_of(self, wanted: str) -> int | None:
        """The number of hops to a version, or to a CSV by its name."""
        names = (wanted, wanted.removeprefix("v"))
        found = (n for n, hop in enumerate(self.hops, 1) if hop.bundle.name == wanted or hop.bundle.version in names)
        return next(found, None)


def without_successor(last: Bundle, head: Bundle, *, in_channel: bool) -> tuple[RouteEnd, str]:
    """Versions are compared only here, where no edge tells which comes first."""
    if last.name == head.name:
        return RouteEnd.HEAD, ""
    if not in_channel and is_newer(last.version, head.version):
        return RouteEnd.AHEAD, (
            f"{last.title} is newer than the latest version in the channel, {head.title}, so the catalog is out of "
            "date."
        )
    return (
        RouteEnd.STRANDED,
        f"No version that OLM can install replaces or skips {last.title}. The latest version in the channel is "
        f"{head.title}.",
    )
