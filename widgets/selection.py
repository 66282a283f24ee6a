"""What the cursor is on, and what the keys therefore act on."""

from collections.abc import Iterable
from typing import NamedTuple

from console.graph.nodes import Copies, Forest, Node
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.findings import Finding
from console.model.kinds import Key

UPGRADABLE_KINDS = (kinds.SUBSCRIPTION, kinds.CLUSTER_EXTENSION)


class Selection(NamedTuple):
    snapshot: Snapshot
    key: Key | None = None  # None for the cluster as a whole.
    path: tuple[Node, ...] = ()  # From its root down to its node. Empty if it is in no tree.
    findings: tuple[Finding, ...] = ()

    @property
    def node(self) -> Node | None:
        return self.path[-1] if self.path else None

    @property
    def upgradable(self) -> Node | None:
        """The nearest Subscription or ClusterExtension at or above the selected object."""
        return next((node for node in reversed(self.path) if node.key.kind in UPGRADABLE_KINDS), None)

    @property
    def operator(self) -> Node | None:
        return self.upgradable or next(iter(self.path), None)

    @property
    def members(self) -> list[Node]:
        """The objects in the selected namespace. Empty if something else is selected."""
        if self.key is None or self.key.kind != kinds.NAMESPACE:
            return []
        return [node for node in self.snapshot.forest.walk() if node.key.namespace == self.key.name]

    @property
    def below(self) -> list[Finding]:
        """The active findings further down the tree, or anywhere in a selected namespace."""
        nodes = [node for child in self.node.children for node in child.walk()] if self.node else self.members
        ids = {finding.id for node in nodes for finding in node.findings}
        return [finding for finding in self.snapshot.findings if finding.id in ids]

    @property
    def to_fix(self) -> Finding | None:
        fixable_findings = (fixable(self.snapshot, finding) for finding in self.findings or self.below)
        return next(filter(None, fixable_findings), None)


def fixable(snapshot: Snapshot, finding: Finding) -> Finding | None:
    """Return the finding to repair: the root cause if it has a remedy, and otherwise this finding if it has one."""
    candidates = (snapshot.finding(finding.caused_by) if finding.caused_by else None, finding)
    return next((found for found in candidates if found and found.active and found.remedies), None)


def select(snapshot: Snapshot, key: Key | None, findings: Iterable[Finding] | None = None) -> Selection:
    """Select an object. `findings` defaults to the findings on that object."""
    path = path_to(snapshot.forest, key) if key else ()
    if findings is None:
        own = path[-1].findings if path else ()
        findings = sorted(own, key=lambda found: (not found.counts, found.caused_by is not None))
    return Selection(snapshot, key, path, tuple(findings))


def path_to(forest: Forest, key: Key) -> tuple[Node, ...]:
    paths: list[tuple[Node, ...]] = [(root,) for root in (*forest.roots, *forest.catalogs, *forest.groups)]
    found: list[tuple[Node, ...]] = []
    for path in paths:
        node = path[-1]
        paths += ((*path, child) for child in node.children)
        if node.key == key:
            found.append(path)
        elif node.copies and node.key.name == key.name:
            copy = Copies(tuple(csv for csv in node.copies.records if csv.key == key), node.copies.flagged)
            found += ((*path, copy_node) for copy_node in copy.nodes())
    # An object that two others refer to is drawn in full under only one of them.
    return max(found, key=lambda path: len(path[-1].children), default=())
