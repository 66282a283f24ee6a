"""Turns a decoded document into a typed record."""

from console.model import catalogs, csv, operators, platform, rbac, serving, subscription, workloads
from console.model.fields import Fields
from console.model.kinds import KINDS, Key, known_kind
from console.model.record import Meta, Record

RECORD_TYPES: dict[str, type[Record]] = {
    record_type.KIND: record_type
    for module in (subscription, csv, catalogs, operators, platform, workloads, rbac, serving)
    for record_type in vars(module).values()
    if isinstance(record_type, type) and issubclass(record_type, Record) and hasattr(record_type, "KIND")
}


def parse_record(document: object) -> Record | None:
    """Return the record, or None unless the document is a named object of a kind that olmconsole reads."""
    fields = Fields(document)
    kind = known_kind(fields.text("apiVersion"), fields.text("kind"))
    if kind is None or kind.name not in RECORD_TYPES:
        return None
    meta = Meta.parse(kind.name, fields.at("metadata"))
    return RECORD_TYPES[kind.name].parse(meta, fields) if meta.key.name else None


def key_of(document: object) -> Key:
    fields = Fields(document)
    kind, metadata = fields.text("kind"), fields.at("metadata")
    namespaced = kind not in KINDS or KINDS[kind].namespaced
    return Key(kind, metadata.text("namespace") if namespaced else "", metadata.text("name"))
