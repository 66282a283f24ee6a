"""The OpenShift version, and the highest that an operator allows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from console.model.csv import Csv
from console.model.platform import ClusterVersion
from console.state.view import View

_MINOR = re.compile(r'"?v?(\d{1,9})\.(\d{1,9})')
_LIMIT = re.compile(r"v?(\d{1,9})(?:\.(\d{1,9})(?:\.0)?)?")
MOST_UPGRADES = 12


class Minor(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


def minor_of(version: str) -> Minor | None:
    match = _MINOR.match(version.strip())
    return Minor(int(match[1]), int(match[2])) if match else None


def cluster_version(view: View) -> str:
    return next((cluster.version for cluster in view.all(ClusterVersion)), "")


def _normalized(version: Minor) -> Minor:
    """OpenShift 4.23 and 5.0 are one release."""
    return Minor(5, 0) if version == Minor(4, 23) else version


def next_minor(version: str) -> Minor | None:
    if (present := minor_of(version)) is None:
        return None
    major, minor = _normalized(present)
    return Minor(major, minor + 1)


def releases_between(current: Minor, target: Minor) -> list[Minor]:
    """Return each release that a cluster passes through, with both ends. It is empty if none leads to the target."""
    releases = [current]
    while _normalized(releases[-1]) < _normalized(target) and len(releases) <= MOST_UPGRADES:
        major, minor = _normalized(releases[-1])
        releases.append(following if target == (following := Minor(major, minor + 1)) else _normalized(following))
    return releases if _normalized(releases[-1]) == _normalized(target) else []


def kubernetes_of(release: Minor) -> Minor:
    """Return the Kubernetes version in an OpenShift release. 4.16 has 1.29, and each release moves on by one."""
    return Minor(1, release.minor + (13 if release.major < 5 else 36))


def invalid_limit(values: Sequence[str]) -> str:
    """Why OLM rejects these values of olm.maxOpenShiftVersion. Empty if it does not."""
    if len(values) > 1:
        return "is given more than once"
    if values and _limit(values) is None:
        return "is not of the form major.minor" if values[0] else "is empty"
    return ""


def _limit(values: Sequence[str]) -> Minor | None:
    match = _LIMIT.fullmatch(values[0].strip('" ')) if len(values) == 1 else None
    return Minor(int(match[1]), int(match[2] or 0)) if match else None


def highest_allowed(csv: Csv) -> Minor | None:
    return _limit(csv.max_openshift_versions)


def first_blocked(values: Sequence[str]) -> Minor | None:
    """Return the first release that these values of olm.maxOpenShiftVersion do not allow, if they are valid."""
    highest = _limit(values)
    return next_minor(str(highest)) if highest else None


def describe_limit(values: Sequence[str]) -> str:
    """Return what these values of olm.maxOpenShiftVersion say, to follow an operator's name."""
    if invalid := invalid_limit(values):
        return f"has an olm.maxOpenShiftVersion that {invalid}"
    return f"allows OpenShift up to {_limit(values)}"


def blocks_upgrade(values: Sequence[str], target: Minor) -> bool:
    """An invalid value blocks every upgrade."""
    highest = _limit(values)
    return _normalized(highest) < target if highest else bool(values)


def blocks(csv: Csv, target: Minor) -> bool:
    return blocks_upgrade(csv.max_openshift_versions, target)
