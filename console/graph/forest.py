"""Builds the trees, a namespace at a time."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Sequence

from console.graph.builder import Attached, TreeBuilder
from console.graph.nodes import Forest, Node
from console.graph.placement import DRAWN_BY_NAMESPACE, Placed, placements
from console.model import kinds
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import Key
from console.state.indexes import BY_ORIGINAL
from console.state.per_key import PerKey
from console.state.store import Store
from console.state.view import View


class Trees:
    """An event rebuilds only the trees of the namespaces that depend on it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._findings: Sequence[Finding] = ()
        self._attachments = PerKey[None, dict[str, Attached]](store, lambda view, _: self._attach(view))
        self._namespaces = PerKey[None, frozenset[str]](store, lambda view, _: view.values(DRAWN_BY_NAMESPACE))
        self._placements = PerKey(store, self._place)
        self._roots = PerKey(store, self._build)
        self._attached: dict[str, Attached] = {}
        self._placed: dict[str, dict[str, dict[Key, Placed]]] = {}  # By the root's namespace, then by their own.
        self._parts: dict[str, list[Node]] = {"": [], kinds.CATALOG_SOURCE: [], kinds.OPERATOR_GROUP: []}
        self._forest = Forest()

    def forest(self, findings: Sequence[Finding]) -> Forest:
        invalidate = self._store.graph.invalidate
        if findings is not self._findings:
            self._findings = findings
            invalidate(self)
        for _, _, attached in self._attachments.update({None}):
            before, self._attached = self._attached, attached or {}
            for namespace in before.keys() | self._attached.keys():
                if before.get(namespace) != self._attached.get(namespace):
                    invalidate((Attached, namespace))
        self._namespaces.update({None})
        namespaces = self._namespaces.results[None].union(self._attached)
        for namespace, old, new in self._placements.update(namespaces):
            for root_namespace in {*(old or ()), *(new or ())}:
                placed = self._placed.pop(root_namespace, {}) | {namespace: (new or {}).get(root_namespace, {})}
                if remaining := {name: objects for name, objects in placed.items() if objects}:
                    self._placed[root_namespace] = remaining
                invalidate((Placed, root_namespace))
        changes = self._roots.update(namespaces.union(self._placed))
        for root in (root for _, old, _ in changes for root in old or ()):
            part = self._part_of(root)
            del part[bisect_left(part, _broken_first(root), key=_broken_first)]
        for root in (root for _, _, new in changes for root in new or ()):
            insort(self._part_of(root), root, key=_broken_first)
        if changes:
            self._forest = Forest(*map(tuple, self._parts.values()))
        return self._forest

    def _part_of(self, root: Node) -> list[Node]:
        kind = kinds.CATALOG_SOURCE if root.key.kind == kinds.CLUSTER_CATALOG else root.key.kind
        return self._parts.get(kind, self._parts[""])

    def _attach(self, view: View) -> dict[str, Attached]:
        view.depend_on(self)
        attached: dict[str, Attached] = defaultdict(Attached)
        for original in view.values(BY_ORIGINAL):
            attached[original.namespace].on_copies[original] = {}
        for finding in (finding for finding in self._findings if finding.active):
            for ref in (finding.object, *finding.related):
                copy = view.get(Csv, ref.key) if ref.key.kind == kinds.CSV else None
                if copy and copy.is_copy:
                    flagged = attached[copy.original_key.namespace].on_copies[copy.original_key]
                    flagged[copy.namespace] = (*flagged.get(copy.namespace, ()), finding)
                elif ref is finding.object:
                    attached[ref.key.namespace].findings.setdefault(ref.key, []).append(finding)
        return dict(attached)

    def _attached_in(self, view: View, namespace: str) -> Attached:
        view.depend_on((Attached, namespace))
        return self._attached.get(namespace) or Attached()

    def _place(self, view: View, namespace: str) -> dict[str, dict[Key, Placed]]:
        return placements(view, namespace, frozenset(self._attached_in(view, namespace).findings))

    def _build(self, view: View, namespace: str) -> list[Node]:
        view.depend_on((Placed, namespace))
        placed = {key: found for part in self._placed.get(namespace, {}).values() for key, found in part.items()}
        attached = self._attached_in(view, namespace)
        gone = {key for key in attached.findings if not (view.find(key) or view.departed(key))}
        unplaced = gone | {key for key in attached.on_copies if not (csv := view.get(Csv, key)) or csv.is_copy}
        builder = TreeBuilder(view, placed, lambda key: self._attached_in(view, key.namespace))
        return builder.roots(unplaced)


def _broken_first(node: Node) -> tuple[int, str, str, str]:
    return (node.rank, node.key.namespace, node.key.name, node.key.kind)
