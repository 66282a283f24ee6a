"""Comparing, patching and cleaning whole documents, as a repair must."""

import re
from difflib import unified_diff

import yaml

from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.record import Owner, Ref

# Text that PyYAML would leave bare and kubectl would read as a boolean or a number, such as `y` or `1e3`.
_AMBIGUOUS = re.compile(r"[yYnN]|[-+.0-9][-+.\w]*")
# The field managers of OLM and of Kubernetes itself.
CONTROLLERS = ("olm", "olm.install", "catalog", "kube-controller-manager", "clusterrole-aggregation-controller")
_NOT_USERS = (*CONTROLLERS, "olmconsole", "kubectl-rollout")


def ref_of(document: Json) -> Ref:
    return Ref(key_of(document), Fields(document).at("metadata").text("uid"))


def named_document(key: Key) -> Json:
    """Return a document that has only a type and a name."""
    typed = {"apiVersion": kinds.KINDS[key.kind].api_version, "kind": key.kind}
    return with_metadata(typed, name=key.name, namespace=key.namespace)


def is_deleting(document: Json) -> bool:
    return bool(Fields(document).at("metadata").text("deletionTimestamp"))


def absence(target: Ref, document: Json | None) -> str:
    """Say why the document is not that object, or is being deleted. Returns an empty string otherwise."""
    if document is None:
        return f"{target.key} does not exist"
    if target.uid and (uid := ref_of(document).uid) != target.uid:
        return f"{target.key} was replaced: its UID is {uid}, not {target.uid}"
    return f"{target.key} is being deleted" if is_deleting(document) else ""


def creating_run(document: Json) -> str:
    return Fields(document).at("metadata", "labels").text(names.RUN)


def owners_of(document: Json) -> list[Json]:
    return [owner.raw for owner in Fields(document).at("metadata").each("ownerReferences")]


def containers_of(deployment: Json | None) -> list[Fields]:
    return Fields(deployment).at("spec", "template", "spec").each("containers")


def declared_deployments(csv: Json) -> list[Fields]:
    return Fields(csv).at("spec", "install", "spec").each("deployments")


def csv_reference(name: str) -> Json:
    """Return an owner reference to a CSV as OLM writes it, without the UID."""
    typed = {"apiVersion": kinds.KINDS[kinds.CSV].api_version, "kind": kinds.CSV}
    return typed | {"name": name, "controller": False, "blockOwnerDeletion": False}


def editors(document: Json) -> list[str]:
    """The field managers, other than OLM and the platform, that own more of it than its metadata and status."""
    entries = Fields(document).at("metadata").each("managedFields")
    owning = (entry for entry in entries if set(entry.at("fieldsV1").raw) - {"f:metadata", "f:status"})
    return [
        manager for manager in dict.fromkeys(entry.text("manager") for entry in owning) if manager not in _NOT_USERS
    ]


def approvers(plan: Json) -> list[str]:
    """The field managers that set `spec.approved` of an InstallPlan."""
    entries = Fields(plan).at("metadata").each("managedFields")
    return [entry.text("manager") for entry in entries if "f:approved" in entry.at("fieldsV1", "f:spec").raw]


def with_metadata(document: Json, **fields: object) -> Json:
    """Return the document with these metadata fields set. An empty value removes the field."""
    metadata = Fields(document).at("metadata").raw | fields
    return document | {"metadata": {name: value for name, value in metadata.items() if value}}


def project(document: object, shape: Json) -> Json:
    """The document's values at the leaves of `shape`, None where it has none: the patch that undoes `shape`."""
    own = Fields(document).raw
    return {
        name: project(own.get(name), value) if isinstance(value, dict) and value else own.get(name)
        for name, value in shape.items()
    }


def combined(first: Json, second: Json) -> Json:
    """Return `second` laid over `first`. Nulls stay, so two merge patches give one that does what both do."""
    both = {name for name, value in second.items() if isinstance(value, dict) and isinstance(first.get(name), dict)}
    return first | second | {name: combined(first[name], second[name]) for name in both}


def content_of(document: Json) -> Json:
    """The part of a CRD or a ConfigMap that a bundle overwrites, and with which data is lost."""
    if document.get("kind") == kinds.CRD:
        return {"spec": {"versions": Fields(document).at("spec").raw.get("versions")}}
    return {part: Fields(document).at(part).raw for part in ("data", "binaryData")}


def agrees(document: Json, shape: Json) -> bool:
    return without_nulls(project(document, shape)) == without_nulls(shape)


def without_nulls(shape: Json, field: str = "") -> Json:
    """The API server drops an empty list, map or string, but keeps a label or annotation with no value."""
    nothing: tuple[object, ...] = (None,) if field in ("labels", "annotations") else (None, "", [], {})
    values = ((name, without_nulls(value, name) if isinstance(value, dict) else value) for name, value in shape.items())
    return {name: value for name, value in values if value not in nothing}


def creatable(document: Json) -> Json:
    """Return the document without the fields that the server set, and without the last-applied annotation, which would
    mislead `apply`.
    """
    key, metadata = key_of(document), Fields(document).at("metadata")
    annotations = metadata.mapping("annotations")
    annotations.pop(names.LAST_APPLIED, None)
    content = {name: value for name, value in document.items() if name != "status"}
    return with_metadata(
        content | {"metadata": {}},
        name=key.name,
        namespace=key.namespace,
        labels=metadata.mapping("labels"),
        annotations=annotations,
        ownerReferences=owners_of(document),
    )


def restorable(document: Json) -> Json:
    """Return a creatable document without owners that cannot be looked up.

    Such an owner may be gone, and the object would then be collected.
    """
    namespace = ref_of(document).key.namespace
    known = [owner for owner in owners_of(document) if Owner.parse(Fields(owner), namespace).known]
    return with_metadata(creatable(document), ownerReferences=known)


def to_yaml(document: Json) -> str:
    """Control characters come out escaped, and no line is folded."""
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=2**30)


def diff_lines(before: Json, after: Json) -> list[str]:
    old, new = (to_yaml(document).splitlines() if document else [] for document in (before, after))
    return list(unified_diff(old, new, n=len(old), lineterm=""))[3:]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "'" if _AMBIGUOUS.fullmatch(text) else None)


_Dumper.add_representer(str, _Dumper.represent_text)
