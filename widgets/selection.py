"""What the cursor is on, and what the keys therefore act on."""

from collections.abc import Iterable
from typing import NamedTuple

from console.graph.nodes import Copies, Forest, Node
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.findings import Finding
from console.model.kinds import Key


class Selection(NamedTuple):
    snapshot: Snapshot
    key: Key | None = None  # None for the cluster as a whole.
    trail: tuple[Node, ...] = ()  # From its root down to its node. Empty if it is in no tree.
    findings: tuple[Finding, ...] = ()

    @property
    def node(self) -> Node | None:
        return self.trail[-1] if self.trail else None

    @property
    def subscription(self) -> Node | None:
        return next((node for node in reversed(self.trail) if node.key.kind == kinds.SUBSCRIPTION), None)

    @property
    def operator(self) -> Node | None:
        return self.subscription or next(iter(self.trail), None)

    @property
    def residents(self) -> list[Node]:
        """Of a selected namespace."""
        if self.key is None or self.key.kind != kinds.NAMESPACE:
            return []
        return [each for each in self.snapshot.forest.walk() if each.key.namespace == self.key.name]

    @property
    def below(self) -> list[Finding]:
        """The active findings further down the tree, or anywhere in a selected namespace."""
        nodes = [each for child in self.node.children for each in child.walk()] if self.node else self.residents
        ids = {finding.id for node in nodes for finding in node.findings}
        return [finding for finding in self.snapshot.findings if finding.id in ids]

    @property
    def to_fix(self) -> Finding | None:
        cures = (curable(self.snapshot, finding) for finding in self.findings or self.below)
        return next(filter(None, cures), None)


def curable(snapshot: Snapshot, finding: Finding) -> Finding | None:
    """A remedy acts on the root cause, where that has one."""
    candidates = (snapshot.finding(finding.caused_by) if finding.caused_by else None, finding)
    return next((each for each in candidates if each and each.active and each.remedies), None)


def select(snapshot: Snapshot, key: Key | None, findings: Iterable[Finding] | None = None) -> Selection:
    """With no findings given, those on the object."""
    trail = trail_to(snapshot.forest, key) if key else ()
    if findings is None:
        own = trail[-1].findings if trail else ()
        findings = sorted(own, key=lambda each: (not each.counts, each.caused_by is not None))
    return Selection(snapshot, key, trail, tuple(findings))


def trail_to(forest: Forest, key: Key) -> tuple[Node, ...]:
    trails: list[tuple[Node, ...]] = [(root,) for root in (*forest.roots, *forest.catalogs, *forest.groups)]
    found: list[tuple[Node, ...]] = []
    for trail in trails:
        node = trail[-1]
        trails += ((*trail, child) for child in node.children)
        if node.key == key:
            found.append(trail)
        elif node.copies and node.key.name == key.name:
            copy = Copies(tuple(each for each in node.copies.records if each.key == key), node.copies.flagged)
            found += ((*trail, each) for each in copy.nodes())
    # An object that two others refer to is drawn in full under only one of them.
    return max(found, key=lambda trail: len(trail[-1].children), default=())
