"""Making and changing Kubernetes documents. None of this changes its arguments."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from console.model import kinds, names
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.record import Record

_NAME_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"


def manifest(
    kind: str,
    namespace: str,
    name: str,
    *,
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    owners: Iterable[Json] = (),
    **body: Any,
) -> Json:
    """A name that ends in a dash is completed by the server."""
    metadata = {
        "generateName" if name.endswith("-") else "name": name,
        "namespace": namespace,
        "labels": dict(labels or {}),
        "annotations": dict(annotations or {}),
        "ownerReferences": list(owners),
    }
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": filled(metadata), **body}


def filled(document: Json) -> Json:
    """Without the empty fields, as Go's `omitempty` has it."""
    return {name: value for name, value in document.items() if value}


def owned_by(owner: Record, *, controller: bool = False) -> Json:
    return pointer(owner.key, uid=owner.uid, namespace="") | {
        "controller": controller,
        "blockOwnerDeletion": controller and owner.KIND != kinds.CSV,
    }


def pointer(key: Key, **more: str) -> Json:
    """An ObjectReference."""
    fields = {"kind": key.kind, "name": key.name, "namespace": key.namespace}
    return filled({"apiVersion": KINDS[key.kind].api_version} | fields | more)


def owner_labels(csv: Key) -> dict[str, str]:
    return {
        names.MANAGED: "true",
        names.OWNER: csv.name,
        names.OWNER_KIND: kinds.CSV,
        names.OWNER_NAMESPACE: csv.namespace,
    }


def grant(role: Key, rules: list[Json], account: Key, **metadata: Any) -> tuple[Json, Json]:
    """A Role or ClusterRole, and the binding of the same name that gives it to a service account."""
    binding = manifest(
        f"{role.kind}Binding",
        role.namespace,
        role.name,
        roleRef={"apiGroup": kinds.RBAC_GROUP, "kind": role.kind, "name": role.name},
        subjects=[{"kind": account.kind, "name": account.name, "namespace": account.namespace}],
        **metadata,
    )
    return manifest(*role, rules=rules, **metadata), binding


def rule(group: str, resources: str, verbs: str) -> Json:
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}


def digest(value: object, length: int) -> str:
    hashed = hashlib.shake_128(msgspec.json.encode(value, order="sorted")).digest(length)
    return "".join(_NAME_ALPHABET[byte % len(_NAME_ALPHABET)] for byte in hashed)


def cloned(document: Json) -> Json:
    return msgspec.json.decode(msgspec.json.encode(document), type=Json)


def merged(document: Json, patch: Json) -> Json:
    """Apply a JSON merge patch (RFC 7386). What it leaves alone is shared with `document`."""
    result = dict(document)
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, dict):
            present = result.get(name)
            result[name] = merged(present if isinstance(present, dict) else {}, value)
        else:
            result[name] = value
    return result


def difference(old: Json, new: Json) -> Json:
    """The merge patch that turns `old` into `new`."""
    patch: Json = {name: None for name in old if name not in new}
    for name, value in new.items():
        present = old.get(name)
        if value != present:
            nested = isinstance(value, dict) and isinstance(present, dict)
            patch[name] = difference(old[name], value) if nested else value
    return patch
