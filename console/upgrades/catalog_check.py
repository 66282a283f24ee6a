"""What would become of an operator if its catalog held this content."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from semver import Version

from console.analysis.openshift import Minor, blocks_upgrade
from console.analysis.upgrade_path import UpgradePath, extension_path, upgrade_path
from console.model.catalog_content import CatalogPackage
from console.model.text import count, listing
from console.upgrades.versions import is_newer


class CatalogResult(StrEnum):
    AT_HEAD = "at-head"
    UPGRADES = "upgrades"
    INSTALLS = "installs"
    STRANDED = "stranded"
    UNKNOWN = "unknown"
    NOT_CHECKED = "not-checked"


class InstalledOperator(NamedTuple):
    package: str
    channels: tuple[str, ...]  # None of them means any. Only a ClusterExtension can have several.
    csv: str
    version: str
    max_openshift_versions: tuple[str, ...] | None  # None if its CSV was not read.
    is_extension: bool = False
    starting_csv: str = ""


class ClusterUpgrade(NamedTuple):
    blocks: bool | None = None  # Of the installed version.
    channel: str = ""  # To change to, if its own does not help.
    hops: tuple[str, ...] = ()  # Up to the first version that does not block.
    advice: str = ""


class CatalogCheck(NamedTuple):
    result: CatalogResult
    reason: str = ""
    has_package: bool | None = None
    has_channel: bool | None = None
    has_version: bool | None = None
    head: str = ""
    hops: tuple[str, ...] = ()  # The names of CSVs.
    versions: tuple[str, ...] = ()  # Of the hops.
    deprecations: tuple[str, ...] = ()
    cluster_upgrade: ClusterUpgrade = ClusterUpgrade()


def check_operator(operator: InstalledOperator, package: CatalogPackage | None, target: Minor | None) -> CatalogCheck:
    """`target` is the next OpenShift version."""
    has_package, package = package is not None, package or CatalogPackage(operator.package)
    operator = operator._replace(version=operator.version or package.bundle(operator.csv).version)
    has_channel = any(name in operator.channels or not operator.channels for name in package.channels)
    path = _path(operator, package, operator.channels)
    if not has_package:
        result, reason = CatalogResult.STRANDED, f"Package {operator.package} is not in the catalog."
    elif not has_channel:
        result, reason = CatalogResult.STRANDED, f"Channel {listing(operator.channels)} is not in the catalog."
    else:
        result, reason = _result(operator, package, path)
    if result is CatalogResult.STRANDED and has_package:
        reason += _other_channels(operator, package)
    deprecated = (
        ("olm.package", ""),
        *(("olm.channel", name) for name in operator.channels),
        ("olm.bundle", operator.csv),
    )
    return CatalogCheck(
        result,
        reason,
        has_package,
        has_channel,
        operator.csv in package.bundles if operator.csv else None,
        package.bundle(path.head).version,
        path.hops,
        tuple(package.bundle(hop).version for hop in path.hops),
        tuple(package.deprecations[what] for what in deprecated if what in package.deprecations),
        _cluster_upgrade(operator, package, path, target) if target and operator.csv else ClusterUpgrade(),
    )


def _path(operator: InstalledOperator, package: CatalogPackage, channels: Sequence[str]) -> UpgradePath:
    if operator.is_extension:
        return extension_path(package, channels, operator.csv, operator.version)
    return upgrade_path(package, next(iter(channels), ""), operator.csv, operator.version)


def _result(operator: InstalledOperator, package: CatalogPackage, path: UpgradePath) -> tuple[CatalogResult, str]:
    head = package.bundle(path.head).version
    if path.problem:
        return CatalogResult.STRANDED, path.problem
    if not operator.csv:
        if operator.starting_csv and operator.starting_csv not in package.bundles:
            return (
                CatalogResult.STRANDED,
                f"It is not installed, and its startingCSV {operator.starting_csv} is not in the catalog.",
            )
        return CatalogResult.INSTALLS, f"It is not installed. OLM would install {operator.starting_csv or path.head}."
    if path.reaches_head:
        return CatalogResult.UPGRADES if path.hops else CatalogResult.AT_HEAD, ""
    last = package.bundle(path.hops[-1]).version if path.hops else operator.version
    if not Version.is_valid(last):
        return CatalogResult.UNKNOWN, f"The version of {operator.csv} was not read, so no skipRange can be applied."
    if is_newer(last, head):
        return CatalogResult.STRANDED, f"{last} is newer than the channel's head, {head}: the catalog is behind."
    return CatalogResult.STRANDED, f"No entry that OLM can install replaces or skips {last}, and the head is {head}."


def _others(operator: InstalledOperator, package: CatalogPackage) -> dict[str, UpgradePath]:
    """The default channel comes first."""
    names = sorted(
        package.channels.keys() - operator.channels, key=lambda name: (name != package.default_channel, name)
    )
    return {name: _path(operator, package, [name]) for name in names}


def _other_channels(operator: InstalledOperator, package: CatalogPackage) -> str:
    usable = [name for name, path in _others(operator, package).items() if path.reaches_head or not operator.csv]
    return (
        f" It would reach the head of channel {listing(usable)}." if usable else " No other channel leads on from it."
    )


def _cluster_upgrade(
    operator: InstalledOperator, package: CatalogPackage, path: UpgradePath, target: Minor
) -> ClusterUpgrade:
    def blocks(name: str) -> bool:
        return blocks_upgrade(package.bundle(name).max_openshift_versions, target)

    if operator.max_openshift_versions is None and operator.csv not in package.bundles:
        return ClusterUpgrade()
    own = operator.max_openshift_versions
    if not (blocks(operator.csv) if own is None else blocks_upgrade(own, target)):
        later = path.hops and blocks(path.hops[-1]) and package.bundle(path.hops[-1]).version
        return ClusterUpgrade(False, advice=f"{later} would block the upgrade to OpenShift {target}." if later else "")
    for channel, option in {"": path, **_others(operator, package)}.items():
        for length, hop in enumerate(option.hops, 1):
            if not blocks(hop):
                change = f"change to channel {channel} and " if channel else ""
                goal = f"upgrade to {package.bundle(hop).version} ({count(length, 'hop')})"
                return ClusterUpgrade(
                    True, channel, option.hops[:length], f"To stop blocking OpenShift {target}, {change}{goal}."
                )
    return ClusterUpgrade(True, advice=f"It blocks OpenShift {target}, and can reach no version here that does not.")
