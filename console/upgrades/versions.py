"""Versions and channels, as a PackageManifest lists them."""

import re

from semver import Version

from console.model.catalogs import Channel, PackageManifest
from console.olm.versions import is_newer

_VERSION_IN_NAME = re.compile(r"[.-]v?(\d+\.\d+\.\d+\S*)$")


def version_in(csv_name: str, manifest: PackageManifest | None) -> str:
    """Return a CSV's version from the catalog or, failing that, from the end of its name."""
    for channel in manifest.channels if manifest else ():
        if version := (channel.head == csv_name and channel.head_version) or channel.versions.get(csv_name):
            return version
    match = _VERSION_IN_NAME.search(csv_name)
    return match[1] if match else ""


def followed_channel(manifest: PackageManifest | None, name: str) -> Channel | None:
    return manifest.channel(name) if manifest else None


def newer_channel(manifest: PackageManifest | None, than: str) -> tuple[str, str]:
    """Return the name and version of a newer channel: the default channel if it is newer, or else the newest."""
    heads = {channel.name: version_in(channel.head, manifest) for channel in (manifest.channels if manifest else ())}
    newer = {name: version for name, version in heads.items() if is_newer(version, than)}
    if manifest and manifest.default_channel in newer:
        return manifest.default_channel, newer[manifest.default_channel]
    return max(newer.items(), key=lambda head: Version.parse(head[1]), default=("", ""))
