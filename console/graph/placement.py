"""Which objects of a namespace are drawn, and in the trees of which namespace."""

from collections import defaultdict
from typing import NamedTuple

from console.graph.parents import ParentLink, place_of
from console.model import kinds, names
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import Csv
from console.model.kinds import KINDS, Key
from console.model.operators import (
    ClusterExtension,
    ClusterExtensionRevision,
    ClusterObjectSet,
    OperatorCondition,
    OperatorGroup,
)
from console.model.record import Record
from console.model.subscription import Subscription
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.state.indexes import by_namespace
from console.state.view import View

_ALWAYS_DRAWN = (
    Subscription,
    Csv,
    OperatorCondition,
    ClusterExtension,
    ClusterObjectSet,
    ClusterExtensionRevision,
    ClusterCatalog,
    CatalogSource,
    OperatorGroup,
)
DRAWN_BY_NAMESPACE = by_namespace(kinds.DEPLOYMENT, *(type.KIND for type in _ALWAYS_DRAWN))


class Placed(NamedTuple):
    record: Record
    place: ParentLink


def placements(view: View, namespace: str, with_findings: frozenset[Key]) -> dict[str, dict[Key, Placed]]:
    """By the namespace of each one's root, which differs for such as a ClusterExtension's Deployment."""
    waiting: list[Record] = [record for type in _ALWAYS_DRAWN for record in view.all(type, namespace)]
    waiting += (deployment for deployment in view.all(Deployment, namespace) if _is_operators(view, deployment))
    if view.all(CatalogSource, namespace):
        waiting += (pod for pod in view.all(Pod, namespace) if pod.meta.labels.get(names.CATALOG_POD))
    for key in with_findings:
        # A child that lives for milliseconds in a loop keeps a steady row.
        departed = view.departed(key)
        waiting += filter(None, [view.find(key) or (departed.last if departed else None)])
    placed: dict[Key, Placed] = {}
    while waiting:
        record = waiting.pop()
        if record.key in placed:
            continue
        place = place_of(view, record)
        placed[record.key] = Placed(record, place)
        if place.parent and (parent := view.find(place.parent)):
            waiting.append(parent)
        if isinstance(record, Deployment | ReplicaSet):
            waiting += (*view.owned_by(ReplicaSet, record.key), *view.owned_by(Pod, record.key))
    by_root: dict[str, dict[Key, Placed]] = defaultdict(dict)
    for key in placed:
        by_root[_root_of(key, placed).namespace][key] = placed[key]
    return dict(by_root)


def _root_of(key: Key, placed: dict[Key, Placed]) -> Key:
    depths = {key: 0}
    while (parent := placed[key].place.parent) in placed:
        if parent in depths:
            return min(list(depths)[depths[parent] :])
        key, depths[parent] = parent, len(depths)
    return key


def _is_operators(view: View, deployment: Deployment) -> bool:
    parent, link = place_of(view, deployment)
    owner = parent or (link.target if link else deployment.labelled_csv)
    return owner is not None and KINDS[owner.kind].group in (kinds.OLM_GROUP, KINDS[kinds.CLUSTER_EXTENSION].group)
