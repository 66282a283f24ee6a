"""Reduces the documents that are too many or too large to keep in full."""

from console.model import names
from console.model.catalogs import PackageManifest
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.operators import ClusterObjectSet
from console.model.record import Record
from console.model.serving import Crd

_COPY_ANNOTATIONS = (names.OPERATOR_NAMESPACE, names.OPERATOR_GROUP, names.TARGET_NAMESPACES)


def is_abridged(record: Record) -> bool:
    return isinstance(record, Crd | PackageManifest) or (isinstance(record, Csv) and record.is_copy)


def abridge(record: Record, document: Json) -> Json:
    """Return a smaller document that parses to the same record, except for the time of its last write."""
    if isinstance(record, ClusterObjectSet):
        # Its phases can hold every object of the bundle, Secrets included.
        return document | {"spec": _without(Fields(document).at("spec"), "phases")}
    if not is_abridged(record):
        return document
    fields = Fields(document)
    metadata, spec, status = fields.at("metadata"), fields.at("spec"), fields.at("status")
    kept_metadata = _without(metadata, "managedFields", "annotations")
    if isinstance(record, Csv):
        kept_metadata["annotations"] = _only(metadata.at("annotations"), *_COPY_ANNOTATIONS)
        rest = {
            "spec": _only(spec, "version"),
            "status": _only(status, "phase", "reason", "lastTransitionTime"),
        }
    elif isinstance(record, Crd):
        versions = [_without(version, "schema") for version in spec.each("versions")]
        rest = {"spec": _without(spec, "validation") | {"versions": versions}, "status": status.raw}
    else:
        channels = [
            channel.raw | {"currentCSVDesc": _only(channel.at("currentCSVDesc"), "version", "installModes")}
            for channel in status.each("channels")
        ]
        rest = {"status": status.raw | {"channels": channels}}
    kept = {section: content for section, content in rest.items() if content}
    return _only(fields, "apiVersion", "kind") | {"metadata": kept_metadata} | kept


def _only(fields: Fields, *wanted: str) -> Json:
    return {name: fields.raw[name] for name in wanted if name in fields.raw}


def _without(fields: Fields, *unwanted: str) -> Json:
    return {name: value for name, value in fields.raw.items() if name not in unwanted}
