"""Builds the trees, a namespace at a time."""

from collections import defaultdict
from collections.abc import Sequence

from console.graph.builder import Attached, TreeBuilder
from console.graph.nodes import Forest, Node
from console.graph.placement import DRAWN_BY_NAMESPACE, Placed, placements
from console.model import kinds
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import Key
from console.state.dependencies import Computation
from console.state.indexes import BY_ORIGINAL
from console.state.store import Store
from console.state.view import View


class Trees:
    """Each step is memoized, so an event rebuilds only the trees of the namespaces that depend on it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._findings: Sequence[Finding] = ()
        self._result = Computation(store.graph, self._forest)

    def forest(self, findings: Sequence[Finding]) -> Forest:
        if findings is not self._findings:
            self._findings = findings
            self._store.graph.invalidate(self)
            self._store.graph.advance(self._store.graph.now)
        return self._result.result()

    def _forest(self, reader: Computation[Forest]) -> Forest:
        view = View(self._store, reader)
        roots = (root for namespace in view.compute(self._sources) for root in view.compute(self._roots, namespace))
        parts: dict[str, list[Node]] = defaultdict(list)
        for root in sorted(roots, key=_broken_first):
            parts[root.key.kind if root.key.kind in (kinds.CATALOG_SOURCE, kinds.OPERATOR_GROUP) else ""].append(root)
        return Forest(tuple(parts[""]), tuple(parts[kinds.CATALOG_SOURCE]), tuple(parts[kinds.OPERATOR_GROUP]))

    def _attached(self, view: View) -> dict[str, Attached]:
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
        return view.compute(self._attached).get(namespace) or Attached()

    def _placements(self, view: View, namespace: str) -> dict[str, dict[Key, Placed]]:
        return placements(view, namespace, frozenset(view.compute(self._attached_in, namespace).findings))

    def _root_namespaces(self, view: View, namespace: str) -> set[str]:
        return {namespace, *view.compute(self._placements, namespace)}

    def _sources(self, view: View) -> dict[str, set[str]]:
        """For each namespace that has trees, the namespaces whose objects hang in them."""
        sources = defaultdict(set)
        for namespace in view.values(DRAWN_BY_NAMESPACE) | view.compute(self._attached).keys():
            for root_namespace in view.compute(self._root_namespaces, namespace):
                sources[root_namespace].add(namespace)
        return dict(sources)

    def _sources_of(self, view: View, namespace: str) -> set[str]:
        return view.compute(self._sources).get(namespace, set())

    def _roots(self, view: View, namespace: str) -> list[Node]:
        placed: dict[Key, Placed] = {}
        for source in view.compute(self._sources_of, namespace):
            placed |= view.compute(self._placements, source).get(namespace, {})
        builder = TreeBuilder(view, placed, lambda key: view.compute(self._attached_in, key.namespace))
        attached, own = view.compute(self._attached_in, namespace), view.compute(self._placements, namespace)
        unplaced = {*attached.findings, *attached.on_copies}.difference(*own.values())
        return builder.roots(unplaced)


def _broken_first(node: Node) -> tuple[int, str, str, str]:
    return (node.worst.rank if node.worst else 9, node.key.namespace, node.key.name, node.key.kind)
