"""A CRD's versions and fields, against those on the cluster."""

from collections.abc import Iterator

from console.model.fields import Fields
from console.olm.manifests import CrdManifest
from console.preview.differences.csv import compared
from console.preview.install import Install
from console.preview.result import Difference, Section, Unchecked


def crd_differences(install: Install, new: CrdManifest) -> Iterator[Difference | Unchecked]:
    live = install.live_crd(new.name)
    if live is None:
        yield Difference(Section.CRDS, "+", f"{new.name}: {new.scope}, {', '.join(new.served)}")
        return
    yield from compared(Section.CRDS, _outline(live), _outline(new))
    for name in (name for name in new.versions if name in live.versions):
        if live.versions[name].schema:
            yield from _fields(f"{new.name} {name} ", "", live.versions[name].schema, new.versions[name].schema)
        elif not install.view.live:
            yield Unchecked("Changes to the fields of the CRDs", "The CRDs in the input have no schemas.")


def _outline(crd: CrdManifest) -> dict[str, str]:
    versions = {
        f"{crd.name} {name}": ("served" if version.served else "not served") + (", stored" if version.storage else "")
        for name, version in crd.versions.items()
    }
    return {f"{crd.name} scope": crd.scope, f"{crd.name} kind": crd.kind} | versions


def _fields(prefix: str, path: str, old: Fields, new: Fields) -> Iterator[Difference]:
    """Yield the changed fields. A field that is added or removed takes one line, whatever it contains."""
    before, after = _children(old), _children(new)
    for name in sorted(before.keys() | after.keys()):
        child = f"{path}{name}"
        was, becomes = (_described(parent, name, children) for parent, children in ((old, before), (new, after)))
        if name not in before:
            yield Difference(Section.CRDS, "+", f"{prefix}{child}: {becomes}", crd_field=True)
        elif name not in after:
            fate = (
                "no longer validated"
                if new.flag("x-kubernetes-preserve-unknown-fields")
                else "removed, and will be pruned from existing resources"
            )
            yield Difference(Section.CRDS, "-", f"{prefix}{child}: {fate}", crd_field=True)
        elif before[name].raw != after[name].raw or was != becomes:
            if was != becomes:
                yield Difference(Section.CRDS, "~", f"{prefix}{child}: {was} → {becomes}", crd_field=True)
            yield from _fields(prefix, child, before[name], after[name])


def _children(schema: Fields) -> dict[str, Fields]:
    properties = schema.at("properties")
    nested = {"[]": schema.at("items"), ".*": schema.at("additionalProperties")}
    return {f".{name}": properties.at(name) for name in properties.raw} | {
        name: child for name, child in nested.items() if child
    }


def _described(parent: Fields, name: str, children: dict[str, Fields]) -> str:
    schema = children.get(name, Fields(None))
    kind = "int or string" if schema.flag("x-kubernetes-int-or-string") else schema.text("type") or "any"
    limits = ("enum", "default", "pattern", "format", "minimum", "maximum", "minLength", "maxLength", "minItems")
    parts = [
        kind,
        *(["required"] if name[1:] in parent.texts("required") else []),
        *(f"{limit} {schema.raw[limit]}" for limit in limits if limit in schema.raw),
        *(f"rule {rule.text('rule')}" for rule in schema.each("x-kubernetes-validations")),
    ]
    return ", ".join(parts)
