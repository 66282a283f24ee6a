"""The trees, as immutable values that any thread may hold."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from console.graph.links import Link, Match
from console.graph.status import status_of
from console.model.csv import Csv
from console.model.findings import Finding, Severity
from console.model.kinds import Key


class Copies(Struct, frozen=True):
    """The copies of one CSV. They become nodes only when someone looks, as there can be thousands."""

    records: tuple[Csv, ...]
    flagged: Mapping[str, tuple[Finding, ...]]  # By namespace: the findings that are on or about that copy.

    def nodes(self) -> list["Node"]:
        """The flagged ones first."""
        ordered = sorted(self.records, key=lambda copy: (copy.namespace not in self.flagged, copy.namespace))
        return [
            Node(
                key=copy.key,
                uid=copy.uid,
                status=status_of(copy),
                link=Link("copy", Match.NAME, copy.original_key),
                findings=(findings := self.flagged.get(copy.namespace, ())),
                worst=worst_of(findings),
            )
            for copy in ordered
        ]


class Node(Struct, frozen=True, kw_only=True):
    key: Key
    uid: str = ""
    status: str = ""
    release: str = ""  # Of a Subscription or ClusterExtension: the installed version, and the channel.
    install_namespace: str = ""  # Of a ClusterExtension, which is cluster-scoped.
    present: bool = True  # False for an object that is only referred to, or is between two lives in a loop.
    link: Link | None = None  # To its parent. On a root, to an owner that is gone or was not read.
    findings: tuple[Finding, ...] = ()  # The active ones on this object, worst first.
    worst: Severity | None = None  # Here or anywhere below, leaving out what is silenced.
    down: bool = False  # An operator here or below should be running, and is not.
    children: tuple["Node", ...] = ()
    copies: Copies | None = None

    @property
    def rank(self) -> int:
        """Lower is more harmful."""
        return -1 if self.down else self.worst.rank if self.worst else len(Severity)

    def is_in(self, namespace: str) -> bool:
        return namespace in (self.key.namespace, self.install_namespace)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, but not the copies."""
        yield self
        for child in self.children:
            yield from child.walk()


class Forest(Struct, frozen=True):
    """In each part, broken trees come first."""

    roots: tuple[Node, ...] = ()
    catalogs: tuple[Node, ...] = ()
    groups: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        for root in (*self.roots, *self.catalogs, *self.groups):
            yield from root.walk()


def worst_of(findings: tuple[Finding, ...], *below: Severity | None) -> Severity | None:
    severities = (*(finding.severity for finding in findings if finding.counts), *filter(None, below))
    return min(severities, key=lambda severity: severity.rank, default=None)
