"""Makes nodes of placed objects. Each object is drawn once, whatever cycles its owners form."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import structs

from console.graph.links import Link, Match, link_to
from console.graph.nodes import Copies, Node, worst_of
from console.graph.parents import references
from console.graph.placement import Placed
from console.graph.status import status_of
from console.graph.subscriptions import release_of, shared_plans, waiting_status
from console.model import kinds
from console.model.catalogs import ClusterCatalog
from console.model.findings import Finding
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.olm.v1.catalogs import consulted
from console.state.view import View

DEEPEST = 40  # Anything further down starts a tree of its own.

_ORDER = {kind: place for place, kind in enumerate((kinds.INSTALL_PLAN, kinds.CSV, kinds.OPERATOR_CONDITION))}


@dataclass
class Attached:
    """What hangs on the objects of one namespace."""

    findings: dict[Key, list[Finding]] = field(default_factory=dict)
    on_copies: dict[Key, dict[str, tuple[Finding, ...]]] = field(default_factory=dict)  # Every copied original.


class TreeBuilder:
    def __init__(self, view: View, placed: dict[Key, Placed], attached_to: Callable[[Key], Attached]) -> None:
        self._view = view
        self._placed = placed
        self._attached_to = attached_to
        self._children: dict[Key | None, list[Key]] = defaultdict(list)
        self._drawn: set[Key] = set()
        for key in sorted(placed):
            self._children[placed[key].place.parent].append(key)

    def roots(self, unplaced: set[Key]) -> list[Node]:
        roots = [self._node(key, 0) for key in self._children[None]]
        # What is left is in an ownership cycle, or too deep.
        roots += (self._node(key, 0) for key in sorted(self._placed) if key not in self._drawn)
        return roots + [self._referred(key, None) for key in sorted(unplaced - self._drawn)]

    def _node(self, key: Key, depth: int) -> Node:
        self._drawn.add(key)
        record, place = self._placed[key]
        placed = self._children[key] if depth < DEEPEST else []
        children = [self._node(child, depth + 1) for child in placed if child not in self._drawn]
        for via, ref in (*references(record), *shared_plans(self._view, record)):
            # A plan or CSV may be shared by Subscriptions, but a Deployment has moved on to its new CSV.
            elsewhere = ref.key.kind == kinds.DEPLOYMENT and ref.key in self._placed
            if waits := waiting_status(self._view, record, ref.key):
                children.append(self._waiting(ref.key, Link(via, Match.NAME, ref.key), waits))
            elif ref.key not in placed and not elsewhere:
                children.append(self._referred(ref.key, link_to(self._view, via, *ref)))
        if isinstance(record, ClusterExtension):
            for catalog in consulted(record, self._view.all(ClusterCatalog)):
                link = Link("catalogSelector", Match.NAME, catalog.key)
                # Its findings are on its own row among the catalogs.
                children.append(Node(key=catalog.key, uid=catalog.uid, status=status_of(catalog), link=link))
        children.sort(key=lambda child: _order_among_children(child.key.kind, key.kind))
        present = self._view.find(key) is not None
        status = status_of(record) if present else "deleted"
        node = self._finish(key, record.uid, status, present, place.link, tuple(children))
        home = record.install_namespace if isinstance(record, ClusterExtension) else ""
        return structs.replace(node, release=release_of(self._view, record), install_namespace=home)

    def _waiting(self, key: Key, link: Link, status: str) -> Node:
        self._drawn.add(key)
        return self._finish(key, "", status, False, link, ())

    def _referred(self, key: Key, link: Link | None) -> Node:
        """A leaf for an object that is drawn in full elsewhere, or is not there to draw."""
        if key not in self._placed:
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
        attached = self._attached_to(key)
        findings = tuple(sorted(attached.findings.get(key, ()), key=lambda finding: finding.severity.rank))
        records = self._view.copies_of(key) if with_copies and key in attached.on_copies else None
        copies = Copies(tuple(records), attached.on_copies[key]) if records else None
        on_copies = map(worst_of, copies.flagged.values()) if copies else ()
        worst = worst_of(findings, *on_copies, *(child.worst for child in children))
        return Node(
            key=key,
            uid=uid,
            status=status,
            present=present,
            link=link,
            findings=findings,
            worst=worst,
            down=any(finding.counts and finding.operator_down for finding in findings)
            or any(child.down for child in children),
            children=children,
            copies=copies,
        )


def _order_among_children(kind: str, parent_kind: str) -> int:
    return _ORDER.get(kind, len(_ORDER) + (kind in (parent_kind, kinds.CLUSTER_CATALOG)))
