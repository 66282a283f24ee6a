"""Waiting until OLM v1 has applied a version of a ClusterExtension."""

from console.analysis.extensions import read_error
from console.engine.conditions import ConditionType, Equals
from console.engine.permissions import access
from console.engine.steps import Wait
from console.model.cluster import Access, Cluster
from console.model.operators import ClusterExtension
from console.model.parsing import parse_record
from console.model.record import Ref
from console.olm.messages.known_error import Retry

_TIMEOUT = 300.0


class VersionApplied(ConditionType, frozen=True):
    """OLM has applied this version of the ClusterExtension, or has created the revision for it."""

    target: Ref
    version: str

    def _extension(self, cluster: Cluster) -> ClusterExtension | None:
        record = parse_record(cluster.get(self.target.key))
        return record if isinstance(record, ClusterExtension) and self.target.uid in ("", record.uid) else None

    def unmet(self, cluster: Cluster) -> str:
        if (extension := self._extension(cluster)) is None:
            return f"{self.target.key} does not exist"
        if not extension.is_observed:
            return "OLM has not processed the change yet"
        if extension.error:
            return f"OLM reports {extension.error.reason}"
        applied = extension.installed_version == self.version or extension.is_rolling_out
        return "" if applied else f"the installed version is {extension.installed_version or 'none'}"

    def failure(self, cluster: Cluster) -> str:
        extension = self._extension(cluster)
        if extension is None or not (extension.is_observed and extension.error):
            return ""
        if (reading := read_error(extension)) is None:
            return extension.error.message
        return "" if reading.retry is Retry.NOW else f"{reading.explanation} {reading.advice}"

    def permission(self) -> Access:
        return access("get", self.target.key)

    def describe(self) -> str:
        return f"{self.target.key} has installed {self.version}"

    def kubectl(self) -> str:
        return Equals(self.target, ("status", "install", "bundle", "version"), (self.version,)).kubectl()


def until_applied(target: Ref, version: str) -> Wait:
    return Wait((VersionApplied(target, version),), _TIMEOUT, why=f"OLM to install {target.key.name} {version}")
