"""The trees, flattened to the rows that are open."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from console.graph.nodes import Copies, Forest, Node, worst_of
from console.model import kinds
from console.model.findings import Finding, Severity
from console.model.kinds import Key


class Home(NamedTuple):
    """A namespace, with the trees that start in it."""

    name: str
    roots: list[Node]

    @property
    def key(self) -> Key:
        return home_key(self.name)

    @property
    def worst(self) -> Severity | None:
        return worst_of((), *(root.worst for root in self.roots))

    @property
    def has_operators(self) -> bool:
        return any(root.key.kind not in (kinds.CATALOG_SOURCE, kinds.OPERATOR_GROUP) for root in self.roots)


class TreeRow(NamedTuple):
    id: Hashable
    key: Key  # For a row of copies, their original's.
    item: Home | Node | Copies
    guides: str  # Two cells for each level.
    open: bool | None  # None for a leaf.


# Given a row's id and whether it ought to be open, whether it is.
IsOpen = Callable[[Hashable, bool], bool]


def home_key(namespace: str) -> Key:
    return Key(kinds.NAMESPACE, "", namespace)


def copies_id(original: Key) -> Hashable:
    return ("copies", original)


def findings_on(copies: Copies) -> tuple[Finding, ...]:
    # By identity: one finding may be about thousands of copies, and hashing it would visit them all.
    return tuple({id(each): each for findings in copies.flagged.values() for each in findings}.values())


def homes(forest: Forest) -> list[Home]:
    """Broken first, and in each its broken trees first."""
    found: dict[str, Home] = {}
    for root in (*forest.roots, *forest.catalogs, *forest.groups):
        found.setdefault(root.key.namespace, Home(root.key.namespace, [])).roots.append(root)
    for home in found.values():
        home.roots.sort(key=lambda root: _rank(root.worst))
    return sorted(found.values(), key=lambda home: (_rank(home.worst), not home.has_operators, home.name))


def _rank(worst: Severity | None) -> int:
    return worst.rank if worst else len(Severity)


class Flattener:
    def __init__(self, is_open: IsOpen) -> None:
        self.rows: list[TreeRow] = []
        self._is_open = is_open
        self._seen: set[Key] = set()

    def add_homes(self, homes: Iterable[Home]) -> None:
        for home in homes:
            open = self._is_open(home.key, home.has_operators or home.worst is not None)
            self.rows.append(TreeRow(home.key, home.key, home, "", open))
            if open:
                self._add_below(home.key, home.roots, "")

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
