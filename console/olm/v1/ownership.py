"""Which ClusterExtension an object belongs to."""

from console.model import kinds, names
from console.model.kinds import Key
from console.model.record import Record

REVISION_KINDS = (kinds.CLUSTER_OBJECT_SET, kinds.EXTENSION_REVISION)


def extension_of(record: Record) -> Key | None:
    """Return the key of the ClusterExtension whose bundle has this object, whether or not that still exists.

    With revisions, the owner is a revision, and only the labels or the revision's name tell the extension.
    """
    labels, owners = record.meta.labels, [owner.key for owner in record.meta.owners if owner.known]
    names_found = [
        *(owner.name for owner in owners if owner.kind == kinds.CLUSTER_EXTENSION),
        labels.get(names.EXTENSION_OWNER_NAME) if names.EXTENSION_OWNER_KIND in labels else None,
        *(owner.name.rpartition("-")[0] for owner in owners if owner.kind in REVISION_KINDS),
    ]
    name = next(filter(None, names_found), None)
    return Key(kinds.CLUSTER_EXTENSION, "", name) if name else None
