"""The CRD upgrade safety preflight of OLM v1. It compares two schemas, and reads no custom resource."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

from console.model.fields import Fields, Json
from console.model.text import listing
from console.olm.manifests import CrdManifest

_MINIMUMS = ("minimum", "minLength", "minItems", "minProperties")
_MAXIMUMS = ("maximum", "maxLength", "maxItems", "maxProperties")
_UNCHANGEABLE = ("type", "default", "pattern", "nullable", "oneOf")
# Any difference in these is refused as a change that the preflight does not know.
_UNHANDLED = (
    "format", "title", "example", "externalDocs", "exclusiveMinimum", "exclusiveMaximum", "uniqueItems", "multipleOf",
    "allOf", "anyOf", "not", "additionalProperties", "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-validations",
)  # fmt: skip
# In OLM's Go types, false is a value of its own for these, and the same as absent for any other keyword.
_KEEP_FALSE = ("default", "example", "additionalProperties", "x-kubernetes-preserve-unknown-fields")
_KUBE_VERSION = re.compile(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?")
_LONGEST_VALUE = 60

Path = tuple[str, ...]


class CrdChange(NamedTuple):
    """A change that the preflight refuses."""

    version: str  # Empty for a change to the whole CRD.
    path: Path  # "items" and "additionalProperties" stand for the elements of a list and of a map.
    rule: str  # The keyword that changes, or "removed", "scope" or "storedVersions". Empty if OLM does not say.
    detail: str = ""
    required: tuple[str, ...] = ()  # The fields that become required.

    def __str__(self) -> str:
        field = ".".join(self.path) or "the top level"
        return f"{field} of {self.version} {self.detail}" if self.version else self.detail


def refused_changes(old: CrdManifest, new: CrdManifest) -> list[CrdChange]:
    """Return the changes from the CRD on the cluster to that of a bundle that the preflight refuses."""
    changes = []
    if old.scope != new.scope:
        changes.append(CrdChange("", (), "scope", f"the scope changes from {old.scope} to {new.scope}"))
    if dropped := [version for version in old.stored_versions if version not in new.versions]:
        changes.append(CrdChange("", (), "storedVersions", f"the stored version {listing(dropped)} is removed"))
    for name, version in old.versions.items():
        if name in new.versions:
            changes += _compare(name, (), version.schema, new.versions[name].schema)
    if not new.converts_by_webhook:
        known = set(_between_served_versions(old))
        changes += (change for change in _between_served_versions(new) if change not in known)
    return changes


def refused_at_random(old: CrdManifest, new: CrdManifest) -> list[CrdChange]:
    """Return the differences between served versions that the cluster's CRD has too, and that may still be refused.

    The preflight knows such a difference by its message, which lists several required fields in a random order.
    """
    known = () if new.converts_by_webhook else set(_between_served_versions(old)) & set(_between_served_versions(new))
    return sorted(change for change in known if len(change.required) > 1)


def schema_changes(version: str, old: Fields, new: Fields) -> Iterator[CrdChange]:
    """Yield the changes from one schema to another that the preflight refuses."""
    return _compare(version, (), old, new)


def _between_served_versions(crd: CrdManifest) -> Iterator[CrdChange]:
    """Without a conversion webhook, each served version must accept the resources of every earlier one."""
    for earlier, later in combinations(sorted(crd.served, key=_maturity), 2):
        for change in _compare(earlier, (), crd.versions[earlier].schema, crd.versions[later].schema):
            yield change._replace(detail=f"{change.detail} in {later}")


def _maturity(version: str) -> tuple[int, int, int]:
    match = _KUBE_VERSION.fullmatch(version)
    return (("alpha", "beta", None).index(match[2]), int(match[1]), int(match[3] or 0)) if match else (-1, 0, 0)


def _compare(version: str, path: Path, old: Fields, new: Fields) -> Iterator[CrdChange]:
    if old.raw == new.raw:
        return
    if added := tuple(name for name in new.texts("required") if name not in old.texts("required")):
        yield CrdChange(version, path, "required", f"newly requires {listing(added)}", added)
    for keyword in (*_UNCHANGEABLE, "enum", *_MINIMUMS, *_MAXIMUMS, *_UNHANDLED):
        before, after = (_normalized(schema.raw.get(keyword), keyword) for schema in (old, new))
        if before != after and _is_refused(keyword, before, after):
            yield CrdChange(version, path, keyword, _described(keyword, before, after))
    later = _children(new)
    for name, child in _children(old).items():
        if name in later:
            yield from _compare(version, (*path, name), child, later[name])
        else:
            yield CrdChange(version, (*path, name), "removed", "is removed")


def _children(schema: Fields) -> dict[str, Fields]:
    properties = schema.at("properties")
    children = {name: properties.at(name) for name in properties.raw}
    return children | ({"items": schema.at("items")} if schema.at("items") else {})


def _normalized(value: Any, keyword: str) -> Any:
    """Return the value as it is after passing through OLM's Go types, which drop what is empty."""
    if keyword in ("default", "example", "enum") and value != []:
        return value
    if isinstance(value, dict):
        parts = ((name, _normalized(part, "" if keyword == "properties" else name)) for name, part in value.items())
        return {name: part for name, part in parts if part is not None}
    if isinstance(value, list):
        return [_normalized(item, "") for item in value] or (value if keyword == "default" else None)
    return None if value == "" or (value is False and keyword not in _KEEP_FALSE) else value


def _is_refused(keyword: str, before: Any, after: Any) -> bool:
    if keyword == "enum":
        return not isinstance(before, list) or not isinstance(after, list) or any(it not in after for it in before)
    if keyword in _MINIMUMS + _MAXIMUMS:
        if not (isinstance(before, int | float) and isinstance(after, int | float)):
            return after is not None
        return after > before if keyword in _MINIMUMS else after < before
    return True


def _described(keyword: str, before: object, after: object) -> str:
    if any(isinstance(value, dict) or len(str(value)) > _LONGEST_VALUE for value in (before, after)):
        return f"changes its {keyword}"
    if before is None:
        return f"gains {keyword}: {after}"
    return f"loses {keyword}: {before}" if after is None else f"changes {keyword} from {before} to {after}"


def affects(change: CrdChange, resource: Json) -> bool:
    """Return whether the change bears on a resource: it sets the field, or lacks one that is required or defaulted."""
    if change.required:
        return any(isinstance(it, dict) and not set(change.required) <= it.keys() for it in _at(resource, change.path))
    if change.rule == "default" and change.path:
        return any(isinstance(it, dict) and change.path[-1] not in it for it in _at(resource, change.path[:-1]))
    return any(True for _ in _at(resource, change.path))


def _at(value: object, path: Path) -> Iterator[object]:
    if not path or path[0].startswith(("anyOf[", "oneOf[", "allOf[")):
        yield value
    elif isinstance(value, list):
        for item in value if path[0] == "items" else ():
            yield from _at(item, path[1:])
    elif isinstance(value, dict):
        parts = value.values() if path[0] == "additionalProperties" else [value[path[0]]] if path[0] in value else ()
        for part in parts:
            yield from _at(part, path[1:])
