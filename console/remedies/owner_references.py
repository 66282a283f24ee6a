"""Corrects stale owner references."""

from console.engine.documents import owners_of, ref_of
from console.engine.steps import Patch
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Owner
from console.session.fresh import FreshView


def repoint(view: FreshView, child: Key, *, if_present: bool = False) -> Patch | None:
    """Give each stale reference the live owner's UID. None if the child is gone or has no such reference."""
    document = view.document(child)
    if document is None:
        return None
    references, stale = {}, False
    for reference in owners_of(document):
        owner = Owner.parse(Fields(reference), child.namespace)
        live = view.document(owner.key) if owner.known and owner.uid else None
        uid = (live and ref_of(live).uid) or owner.uid
        stale |= uid != owner.uid
        # It may name the live owner already, beside the old one.
        references[owner.key, uid] = reference | {"uid": uid} if uid else reference
    if not stale:
        return None
    why = "With the owner's current UID, the garbage collector will not delete this object."
    return Patch.of(document, {"metadata": {"ownerReferences": list(references.values())}}, why, if_present=if_present)
