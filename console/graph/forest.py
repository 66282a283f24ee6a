"""Builds the trees. Each object is drawn once, whatever cycles its owner references form."""

from collections import defaultdict
from collections.abc import Iterable

from console.graph.links import Link, Match, link_to
from console.graph.nodes import Copies, Forest, Node, worst_of
from console.graph.parents import Parents, Place, references
from console.graph.status import status_of
from console.model import kinds, names
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import KINDS, Key
from console.model.operators import ClusterExtension, OperatorCondition, OperatorGroup
from console.model.record import Record
from console.model.subscription import Subscription
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.state.view import View

DEEPEST = 40  # Anything further down starts a tree of its own.

_ALWAYS_DRAWN = (
    Subscription,
    Csv,
    OperatorCondition,
    ClusterExtension,
    ClusterCatalog,
    CatalogSource,
    OperatorGroup,
)
_ORDER = {kind: place for place, kind in enumerate((kinds.INSTALL_PLAN, kinds.CSV, kinds.OPERATOR_CONDITION))}


def build_forest(view: View, findings: Iterable[Finding]) -> Forest:
    parts: dict[str, list[Node]] = defaultdict(list)
    for root in sorted(_Builder(view, findings).roots(), key=_broken_first):
        parts[root.key.kind if root.key.kind in (kinds.CATALOG_SOURCE, kinds.OPERATOR_GROUP) else ""].append(root)
    return Forest(tuple(parts[""]), tuple(parts[kinds.CATALOG_SOURCE]), tuple(parts[kinds.OPERATOR_GROUP]))


def _broken_first(node: Node) -> tuple[int, str, str, str]:
    return (node.worst.rank if node.worst else 9, node.key.namespace, node.key.name, node.key.kind)


class _Builder:
    def __init__(self, view: View, findings: Iterable[Finding]) -> None:
        self._view = view
        self._parents = Parents(view)
        self._findings: dict[Key, list[Finding]] = defaultdict(list)
        self._flagged: dict[Key, dict[str, tuple[Finding, ...]]] = defaultdict(dict)
        self._records: dict[Key, Record] = {}
        self._places: dict[Key, Place] = {}
        self._children: dict[Key | None, list[Key]] = defaultdict(list)
        self._drawn: set[Key] = set()
        for finding in findings:
            if finding.active:
                self._attach(finding)
        self._gather()

    def roots(self) -> list[Node]:
        roots = [self._node(key, 0) for key in self._children[None]]
        # What is left is in an ownership cycle, or too deep.
        roots += (self._node(key, 0) for key in sorted(self._records) if key not in self._drawn)
        unplaced = self._findings.keys() | self._view.copies().keys()
        return roots + [self._referred(key, None) for key in sorted(unplaced - self._drawn)]

    def _attach(self, finding: Finding) -> None:
        for ref in (finding.object, *finding.related):
            copy = self._view.get(Csv, ref.key)
            if copy and copy.is_copy:
                flagged = self._flagged[copy.original_key]
                flagged[copy.namespace] = (*flagged.get(copy.namespace, ()), finding)
            elif ref is finding.object:
                self._findings[ref.key].append(finding)

    def _gather(self) -> None:
        view = self._view
        waiting: list[Record] = [record for type in _ALWAYS_DRAWN for record in view.all(type)]
        waiting += (each for each in view.all(Deployment) if self._is_operators(each))
        for namespace in {catalog.namespace for catalog in view.all(CatalogSource)}:
            waiting += (pod for pod in view.all(Pod, namespace) if pod.meta.labels.get(names.CATALOG_POD))
        for key in self._findings:
            # A child that lives for milliseconds in a loop keeps a steady row.
            departed = view.departed(key)
            waiting += filter(None, [view.find(key) or (departed.last if departed else None)])
        while waiting:
            record = waiting.pop()
            if record.key in self._records:
                continue
            self._records[record.key] = record
            place = self._places[record.key] = self._parents.place_of(record)
            self._children[place.parent].append(record.key)
            if place.parent and (parent := view.find(place.parent)):
                waiting.append(parent)
            if isinstance(record, Deployment | ReplicaSet):
                waiting += (*view.owned_by(ReplicaSet, record.key), *view.owned_by(Pod, record.key))

    def _is_operators(self, deployment: Deployment) -> bool:
        parent, link = self._parents.place_of(deployment)
        owner = parent or (link.target if link else deployment.labelled_csv)
        return owner is not None and KINDS[owner.kind].group == kinds.OLM_GROUP

    def _node(self, key: Key, depth: int) -> Node:
        self._drawn.add(key)
        record = self._records[key]
        placed = sorted(self._children[key]) if depth < DEEPEST else []
        children = [self._node(child, depth + 1) for child in placed if child not in self._drawn]
        for via, ref in references(record):
            # A plan or CSV may be shared by Subscriptions, but a Deployment has moved on to its new CSV.
            elsewhere = ref.key.kind == kinds.DEPLOYMENT and ref.key in self._records
            if ref.key not in placed and not elsewhere:
                children.append(self._referred(ref.key, link_to(self._view, via, *ref)))
        children.sort(key=lambda child: _ORDER.get(child.key.kind, len(_ORDER) + (child.key.kind == key.kind)))
        present = self._view.find(key) is not None
        status = status_of(record) if present else "deleted"
        return self._finish(key, record.uid, status, present, self._places[key].link, tuple(children))

    def _referred(self, key: Key, link: Link | None) -> Node:
        """A leaf for an object that is drawn in full elsewhere, or is not there to draw."""
        if key not in self._records:
            self._drawn.add(key)
        record = self._view.find(key)
        if record:
            return self._finish(key, record.uid, status_of(record), True, link, (), with_copies=False)
        missing = link.match is Match.MISSING if link else self._view.absent(key)
        gone = "pruned" if key.kind == kinds.INSTALL_PLAN else "missing"
        return self._finish(key, "", gone if missing else "not read", False, link, ())

    def _finish(
        self,
        key: Key,
        uid: str,
        status: str,
        present: bool,
        link: Link | None,
        children: tuple[Node, ...],
        *,
        with_copies: bool = True,
    ) -> Node:
        findings = tuple(sorted(self._findings.get(key, ()), key=lambda each: each.severity.rank))
        records = self._view.copies().get(key) if with_copies else None
        copies = Copies(tuple(records.values()), self._flagged.get(key, {})) if records else None
        on_copies = (worst_of(each) for each in copies.flagged.values()) if copies else ()
        worst = worst_of(findings, *on_copies, *(child.worst for child in children))
        return Node(
            key=key,
            uid=uid,
            status=status,
            present=present,
            link=link,
            findings=findings,
            worst=worst,
            children=children,
            copies=copies,
        )
