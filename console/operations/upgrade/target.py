"""The version that `--to` names."""

from semver import Version

from console.engine.refusal import Refused
from console.model.catalogs import Channel, PackageManifest
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.text import listing
from console.olm.versions import is_newer
from console.upgrades.versions import version_in


def target_version(
    to: str, subscription: Key, installed: Csv, manifest: PackageManifest | None, channel: Channel | None
) -> str:
    """Return the version that `to` (a version or a CSV's name) means.

    Old OLM lists no entries, so there any later version is accepted.
    """
    bare = to.removeprefix("v")
    if to == installed.name or bare == installed.version:
        return installed.version
    version = bare if Version.is_valid(bare) else version_in(to, manifest)
    if is_newer(installed.version, version):
        rollback = olmconsole("rollback", subscription.name, "-n", subscription.namespace, "--to", to)
        raise Refused(
            f"{subscription} is at {installed.version}, which is newer than {version}.", "To roll back, run:", rollback
        )
    if channel and channel.entries:
        offered = [version_in(csv, manifest) for csv in channel.entries]
        if to not in channel.entries and bare not in offered:
            later = sorted((found for found in offered if is_newer(found, installed.version)), key=Version.parse)
            instead = (
                f"Newer versions in this channel: {listing(later, most=20)}."
                if later
                else "Use --channel to choose another channel."
            )
            raise Refused(f"Channel {channel.name} does not contain {to}.", instead)
    if not Version.is_valid(version):
        raise Refused(
            f"{to} is not a version or the name of a known CSV.",
            "Specify a version such as 1.2.3, or the name of a CSV.",
        )
    return version
