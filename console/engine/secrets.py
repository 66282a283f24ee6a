"""Keeps a bundle's Secrets off the disk. An InstallPlan's steps can hold them, and so does an unpacked bundle."""

from typing import Any

from console.engine.documents import owners_of, with_metadata
from console.model import kinds, names
from console.model.fields import Fields, Json


def may_hold_bundle(document: Json) -> bool:
    if document.get("kind") == kinds.CONFIG_MAP:
        unpacked = any(owner.get("kind") == kinds.CATALOG_SOURCE for owner in owners_of(document))
        return unpacked or names.UNPACK_JOB in Fields(document).at("metadata", "labels").raw
    return document.get("kind") == kinds.INSTALL_PLAN


def without_bundled_secrets(value: Any) -> Any:
    """Cleans every document in `value`, at any depth."""
    if isinstance(value, list | tuple):
        return [without_bundled_secrets(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "metadata" not in value or "kind" not in value:
        return {name: without_bundled_secrets(item) for name, item in value.items()}
    if not may_hold_bundle(value):
        return value
    cleaned = {name: item for name, item in value.items() if name not in ("data", "binaryData")}
    if steps := Fields(value).at("status").each("plan"):
        cleaned["status"] = value["status"] | {"plan": list(map(_without_secret, steps))}
    annotations = Fields(value).at("metadata").mapping("annotations")
    annotations.pop(names.LAST_APPLIED, None)
    return with_metadata(cleaned, annotations=annotations)


def _without_secret(step: Fields) -> Json:
    resource = step.at("resource")
    if resource.text("kind") not in (kinds.SECRET, kinds.BUNDLE_SECRET):
        return step.raw
    return step.raw | {"resource": resource.raw | {"manifest": ""}}
