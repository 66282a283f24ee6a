"""A rule for a known finding that is still shown, but raises no alarm."""

from fnmatch import fnmatchcase

from msgspec import Struct

from console.model.findings import Finding


class Silence(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The kind, namespace, name and cluster are shell patterns."""

    code: str
    reason: str
    kind: str = "*"
    namespace: str = "*"
    name: str = "*"
    cluster: str = "*"

    def covers(self, finding: Finding, cluster: str) -> bool:
        patterns = (self.kind, self.namespace, self.name, self.cluster)
        return finding.code == self.code and all(map(fnmatchcase, (*finding.object.key, cluster), patterns))
