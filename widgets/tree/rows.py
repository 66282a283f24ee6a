"""The trees, flattened to the rows that are open."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from console.graph.nodes import Copies, Forest, Node, worst_of
from console.model import kinds
from console.model.findings import Finding, Severity
from console.model.kinds import Key


class NamespaceGroup(NamedTuple):
    """A namespace, with the trees that start in it."""

    name: str
    roots: list[Node]

    @property
    def key(self) -> Key:
        return namespace_key(self.name)

    @property
    def worst(self) -> Severity | None:
        return worst_of((), *(root.worst for root in self.roots))

    @property
    def has_operators(self) -> bool:
        return any(
            root.key.kind not in (kinds.CATALOG_SOURCE, kinds.OPERATOR_GROUP, kinds.OPERATOR) for root in self.roots
        )

    @property
    def rank(self) -> int:
        """The sort order. A namespace with only notes and no operator comes last, so that operators stay on screen."""
        rank = self.roots[0].rank
        return rank if self.has_operators or rank < Severity.INFO.rank else len(Severity) + 1


class TreeRow(NamedTuple):
    id: Hashable
    key: Key  # For a row of copies, their original's.
    item: NamespaceGroup | Node | Copies
    guides: str  # Two cells for each level.
    open: bool | None  # None for a leaf.


# Given a row's id and whether it ought to be open, whether it is.
IsOpen = Callable[[Hashable, bool], bool]


def namespace_key(namespace: str) -> Key:
    return Key(kinds.NAMESPACE, "", namespace)


def copies_id(original: Key) -> Hashable:
    return ("copies", original)


def findings_on(copies: Copies) -> tuple[Finding, ...]:
    # By identity: one finding may be about thousands of copies, and hashing it would visit them all.
    return tuple({id(finding): finding for findings in copies.flagged.values() for finding in findings}.values())


def namespace_groups(forest: Forest) -> list[NamespaceGroup]:
    """Group the trees by namespace. Broken namespaces come first, and broken trees first within each."""
    found: dict[str, NamespaceGroup] = {}
    for root in (*forest.roots, *forest.catalogs, *forest.groups):
        found.setdefault(root.key.namespace, NamespaceGroup(root.key.namespace, [])).roots.append(root)
    for group in found.values():
        group.roots.sort(key=lambda root: root.rank)
    return sorted(found.values(), key=lambda group: (group.rank, group.name))


class Flattener:
    def __init__(self, is_open: IsOpen) -> None:
        self.rows: list[TreeRow] = []
        self._is_open = is_open
        self._seen: set[Key] = set()

    def add_groups(self, groups: Iterable[NamespaceGroup]) -> None:
        for group in groups:
            open = self._is_open(group.key, group.rank <= len(Severity))
            self.rows.append(TreeRow(group.key, group.key, group, "", open))
            if open:
                self._add_below(group.key, group.roots, "")

    def add_node(self, node: Node, parent: Key | None = None, guides: str = "", stem: str = "") -> None:
        below: list[Node | Copies] = [*node.children, *filter(None, [node.copies])]
        broken_below = any(child.worst for child in node.children) or bool(node.copies and node.copies.flagged)
        open = self._is_open(node.key, broken_below) if below else None
        id = (parent, node.key) if node.key in self._seen else node.key
        self._seen.add(node.key)
        self.rows.append(TreeRow(id, node.key, node, guides, open))
        if open:
            self._add_below(node.key, below, stem)

    def _add_below(self, parent: Key, items: Sequence[Node | Copies], stem: str) -> None:
        for place, item in enumerate(items, 1):
            fork, onward = ("╰─", "  ") if place == len(items) else ("├─", "│ ")
            if isinstance(item, Node):
                self.add_node(item, parent, stem + fork, stem + onward)
                continue
            open = self._is_open(copies_id(parent), False)
            self.rows.append(TreeRow(copies_id(parent), parent, item, stem + fork, open))
            if open:
                self._add_below(parent, item.nodes(), stem + onward)
