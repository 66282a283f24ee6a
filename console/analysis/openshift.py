"""The OpenShift version, and the highest that an operator allows."""

import re
from typing import NamedTuple

from console.model.csv import Csv
from console.model.platform import ClusterVersion
from console.state.view import View

_MINOR = re.compile(r'"?v?(\d{1,9})\.(\d{1,9})')


class Minor(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


def _minor(version: str) -> Minor | None:
    match = _MINOR.match(version.strip())
    return Minor(int(match[1]), int(match[2])) if match else None


def cluster_version(view: View) -> str:
    return next((cluster.version for cluster in view.all(ClusterVersion)), "")


def next_minor(version: str) -> Minor | None:
    present = _minor(version)
    return Minor(present.major, present.minor + 1) if present else None


def highest_allowed(csv: Csv) -> Minor | None:
    return _minor(csv.max_openshift_version)


def blocks(csv: Csv, target: Minor) -> bool:
    highest = highest_allowed(csv)
    return highest is not None and highest < target
