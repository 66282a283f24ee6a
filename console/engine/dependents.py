"""What is deleted together with an object. The garbage collector is never left to find that out.

It would take objects of any kind, also those that we may not list. So every delete orphans, and the objects that belong
to the deleted one are then deleted by name.
"""

from collections.abc import Iterator

from console.engine.documents import owners_of, ref_of
from console.model import kinds, names
from console.model.cluster import Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES
from console.model.record import Record, Ref
from console.session.fresh import FreshView

# A controller replaces these at any time, so they are listed just before their owner is deleted.
_GENERATED = {
    kinds.DEPLOYMENT: kinds.REPLICA_SET,
    kinds.REPLICA_SET: kinds.POD,
    kinds.JOB: kinds.POD,
    kinds.CATALOG_SOURCE: kinds.POD,
    kinds.SERVICE: kinds.ENDPOINT_SLICE,
}
_RBAC = (kinds.ROLE, kinds.ROLE_BINDING)
_MADE_BY_OLM = {
    kinds.CSV: (kinds.DEPLOYMENT, kinds.SERVICE, kinds.OPERATOR_CONDITION, *_RBAC, kinds.SERVICE_ACCOUNT),
    kinds.OPERATOR_CONDITION: _RBAC,
    kinds.CATALOG_SOURCE: (kinds.SERVICE, kinds.SERVICE_ACCOUNT),
    kinds.CONFIG_MAP: _RBAC,  # Of an unpacked bundle.
}
# OLM deletes these with a CSV, by their labels and with cascade.
FINALIZED = (
    kinds.CLUSTER_ROLE,
    kinds.CLUSTER_ROLE_BINDING,
    kinds.VALIDATING_WEBHOOKS,
    kinds.MUTATING_WEBHOOKS,
    kinds.API_SERVICE,
)


def generated_kinds(kind: str) -> list[str]:
    """For a Deployment: ReplicaSet, and then Pod."""
    return [_GENERATED[kind], *generated_kinds(_GENERATED[kind])] if kind in _GENERATED else []


def generated_by(owner: Ref, cluster: Cluster) -> list[Ref]:
    """The ReplicaSets, pods or EndpointSlices that the object controls now."""
    if owner.key.kind not in _GENERATED:
        return []
    listed = cluster.list(_GENERATED[owner.key.kind], owner.key.namespace)
    return [ref_of(document) for document in listed if _controller_of(document) == owner.uid]


def _controller_of(document: Json) -> str:
    owners = owners_of(document)
    controllers = [owner for owner in owners if owner.get("controller")]
    # Old OLM does not mark itself as the controller of a catalog's pod.
    found = controllers or [owner for owner in owners if owner.get("kind") == kinds.CATALOG_SOURCE]
    return Fields(found[0]).text("uid") if found else ""


def made_by_olm_for(owner: Ref, view: FreshView) -> Iterator[Record]:
    """Each before what it owns itself. Objects that the operator or a user gave this owner are not among them."""
    for kind in _MADE_BY_OLM.get(owner.key.kind, ()):
        for record in view.as_collected.owned_by(RECORD_TYPES[kind], owner.key):
            if owner.key.kind != kinds.CSV or is_made_by_olm(record):
                yield record
                yield from made_by_olm_for(record.ref, view)


def is_made_by_olm(record: Record) -> bool:
    """For an object that a CSV owns, as the operator's own may be too. Old OLM leaves these two kinds unlabelled."""
    unlabelled = record.key.kind in (kinds.OPERATOR_CONDITION, kinds.SERVICE_ACCOUNT)
    return unlabelled or record.labelled_csv is not None or names.MANAGED in record.meta.labels


def owner_selector(csv: Key) -> str:
    return f"{names.OWNER}={csv.name},{names.OWNER_NAMESPACE}={csv.namespace}"
