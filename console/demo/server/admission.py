"""What the API server does to a document, and refuses in it, before it is stored."""

import msgspec

from console.demo.documents import filled, merged
from console.model import kinds
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key

_WITHOUT_GENERATION = frozenset({
    kinds.NAMESPACE, kinds.EVENT, kinds.SERVICE, kinds.ENDPOINTS, kinds.SERVICE_ACCOUNT, kinds.CONFIG_MAP,
    kinds.LEASE, kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
})  # fmt: skip
_SERVERS_OWN = ("uid", "creationTimestamp", "deletionTimestamp", "generation", "managedFields")


def admit_new(key: Key, document: Json, uid: str, timestamp: str) -> Json:
    if document["metadata"].get("resourceVersion"):
        raise ApiError(500, "InternalError", "resourceVersion should not be set on objects to be created")
    metadata = dict.fromkeys(_SERVERS_OWN) | {"name": key.name, "uid": uid, "creationTimestamp": timestamp}
    patch: Json = {"metadata": metadata | {"generation": None if key.kind in _WITHOUT_GENERATION else 1}}
    # A PackageManifest is all status, and is served by an API server of its own.
    if key.kind != kinds.PACKAGE_MANIFEST:
        document = merged(document, {"status": None})
    if key.kind == kinds.NAMESPACE:
        patch["metadata"]["labels"] = {"kubernetes.io/metadata.name": key.name}
        patch["status"] = {"phase": "Active"}
    elif key.kind == kinds.POD:
        patch["status"] = {"phase": "Pending"}
    return _checked(key, merged(document, patch))


def admit_patch(key: Key, old: Json, patch: Json, *, status: bool) -> Json:
    """The status and the rest are written apart: each kind of write ignores the other."""
    wanted, before = Fields(patch).at("metadata"), old["metadata"]
    if wanted.text("resourceVersion") not in ("", before["resourceVersion"]):
        raise conflict(
            key, "the object has been modified; please apply your changes to the latest version and try again"
        )
    if status:
        # A custom resource's status write drops the metadata unread, so a UID in it guards nothing.
        return merged(old, {"status": patch["status"]}) if "status" in patch else old
    if wanted.text("uid") not in ("", before["uid"]):
        raise _invalid(key, "metadata.uid", wanted.text("uid"), "field is immutable")
    new = merged(old, {name: value for name, value in patch.items() if name != "status"})
    kept = {name: before.get(name) for name in (*_SERVERS_OWN, "resourceVersion")}
    new = _checked(key, merged(new, {"metadata": kept}))
    if key.kind == kinds.DEPLOYMENT and new["spec"].get("selector") != old["spec"].get("selector"):
        raise _invalid(key, "spec.selector", new["spec"].get("selector"), "field is immutable")
    if new.get("roleRef") != old.get("roleRef"):
        raise _invalid(key, "roleRef", new.get("roleRef"), "cannot change roleRef")
    return next_generation(new) if new | {"metadata": None} != old | {"metadata": None} else new


def next_generation(document: Json) -> Json:
    generation = document["metadata"].get("generation")
    return merged(document, {"metadata": {"generation": generation + 1}}) if generation else document


def with_writer(document: Json, written: Json, writer: str, timestamp: str, *, status: bool) -> Json:
    """Note a write in `managedFields`, to the depth of a section's own fields."""
    identity = {"manager": writer, "operation": "Update"} | ({"subresource": "status"} if status else {})
    fields: Json = {
        f"f:{section}": {f"f:{name}": {} for name in Fields(content).raw}
        for section, content in written.items()
        if (section == "status") == status and section not in ("apiVersion", "kind")
    }
    fields = filled(merged(fields, {"f:metadata": dict.fromkeys(("f:name", "f:namespace", "f:resourceVersion"))}))
    entries = []
    for entry in document["metadata"].get("managedFields", ()):
        if entry["manager"] == writer and ("subresource" in entry) == status:
            fields = merged(entry["fieldsV1"], fields)
        else:
            entries.append(entry)
    own = {"apiVersion": document["apiVersion"], "time": timestamp, "fieldsType": "FieldsV1"}
    return merged(document, {"metadata": {"managedFields": [*entries, identity | own | {"fieldsV1": fields}]}})


def resource_name(key: Key) -> str:
    return f'{KINDS[key.kind].resource if key.kind in KINDS else key.kind} "{key.name}"'


def conflict(key: Key, why: str) -> ApiError:
    return ApiError(409, "Conflict", f"Operation cannot be fulfilled on {resource_name(key)}: {why}")


def _checked(key: Key, document: Json) -> Json:
    for owner in Fields(document["metadata"]).each("ownerReferences"):
        if not owner.text("uid"):
            raise _invalid(key, "metadata.ownerReferences.uid", "", "must not be empty")
    return document | {"metadata": filled(document["metadata"])}


def _invalid(key: Key, path: str, value: object, why: str) -> ApiError:
    group = KINDS[key.kind].group if key.kind in KINDS else ""
    shown = msgspec.json.encode(value).decode()
    subject = f'{key.kind}{"." if group else ""}{group} "{key.name}"'
    return ApiError(422, "Invalid", f"{subject} is invalid: {path}: Invalid value: {shown}: {why}")
