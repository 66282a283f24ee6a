"""What a bundle's CRDs mean under OLM v1: the preflight, and the resources that would be lost or stranded."""

from collections.abc import Iterator, Sequence

from console.model.commands import kubectl
from console.model.fields import Fields
from console.model.text import count, listing
from console.olm.manifests import CrdManifest
from console.olm.v1.crd_preflight import refused_at_random, schema_changes
from console.preview.extension.impact import impact_of, listed_version, resource_key
from console.preview.extension.install import KEEP, ExtensionInstall
from console.preview.result import Blocker, BlockerKind, Outcome, Risk
from console.preview.schema.serving import as_served
from console.preview.schema.validator import Validator

_EXAMPLES = 3
_PRUNING = (
    "removed",
    "type",
    "additionalProperties",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-embedded-resource",
)


def crd_preflight(install: ExtensionInstall, new: CrdManifest) -> Iterator[Outcome]:
    live, changes = install.live_crd(new.name), install.refused_changes(new)
    if live and not (changes or install.extension.skips_crd_preflight) and (flaky := refused_at_random(live, new)):
        yield Risk(
            f"The CRD preflight may refuse CRD {new.name} on some attempts, for a difference that the installed "
            f"version has too: {_examples(flaky)}."
        )
    if live is None or not changes:
        return
    impact = impact_of(install.client, live, changes)
    what = f"{count(len(changes), 'change')} to CRD {new.name}: {_examples(changes)}. {impact}"
    if install.extension.skips_crd_preflight:
        yield Risk(f"The CRD preflight is off for this hop. It would refuse {what}")
        return
    skip = "Add --skip-crd-preflight to turn the preflight off for this hop only."
    workaround = skip if impact.harmless else f"Check or migrate those resources first. Then continue. {skip}"
    yield Blocker(BlockerKind.CRD_PREFLIGHT, new.key, f"The CRD preflight of OLM v1 refuses {what}", workaround)


def _examples(items: Sequence[object]) -> str:
    more = f"; and {len(items) - _EXAMPLES:,} more" if len(items) > _EXAMPLES else ""
    return "; ".join(map(str, items[:_EXAMPLES])) + more


def deleted_resources(install: ExtensionInstall) -> Iterator[Blocker]:
    """Unlike OLM v0, OLM v1 deletes a CRD that the new version no longer ships, and its preflight does not object."""
    for crd in install.dropped_crds:
        if found := [resource_key(it).path for it in install.client.list(crd.resource(listed_version(crd)))]:
            keep = kubectl("annotate", "crd", crd.name, "=".join(KEEP))
            yield Blocker(
                BlockerKind.DATA_LOSS,
                crd.key,
                f"{install.csv.name} does not have CRD {crd.name}, so OLM v1 would delete that CRD and its "
                f"{count(len(found), 'resource')}: {listing(found)}.",
                "Save and delete those resources first."
                + ("" if install.extension.revisions else " Or annotate the CRD, so that OLM v1 keeps it."),
                () if install.extension.revisions else (keep,),
            )


def pruned_fields(install: ExtensionInstall, new: CrdManifest) -> Iterator[Blocker]:
    """The API server drops every field that the schema does not have, at the next read or write of a resource."""
    live = install.live_crd(new.name)
    if live is None or (install.refused_changes(new) and not install.extension.skips_crd_preflight):
        return
    pruned: dict[str, list[str]] = {}
    for version, schema in _schemas_to_meet(live, new):
        if any(change.rule in _PRUNING for change in schema_changes(version, live.versions[version].schema, schema)):
            for resource in install.client.list(live.resource(version)):
                if fields := list(_missing_in(as_served(schema, resource), resource)):
                    pruned.setdefault(resource_key(resource).path, fields)
    if pruned:
        examples = _examples([f"{path} loses {listing(fields, most=_EXAMPLES)}" for path, fields in pruned.items()])
        yield Blocker(
            BlockerKind.DATA_LOSS,
            new.key,
            f"The CRD {new.name} of {install.csv.name} would prune fields of {count(len(pruned), 'resource')}: "
            f"{examples}.",
            "Save those resources, and remove the fields from them first.",
            (kubectl("get", new.name, "-A", "-o", "yaml"),),
        )


def _schemas_to_meet(live: CrdManifest, new: CrdManifest) -> Iterator[tuple[str, Fields]]:
    """Yield each version in which the resources can be read now, with a different schema that will apply to them."""
    pairs = [(name, name) for name in live.served if name in new.versions]
    if not new.converts_by_webhook and new.storage_version in new.versions and live.served:
        pairs.append((listed_version(live), new.storage_version))
    for present, future in dict.fromkeys(pairs):
        if live.versions[present].schema.raw != new.versions[future].schema.raw:
            yield present, new.versions[future].schema


def _missing_in(kept: object, original: object, path: str = "") -> Iterator[str]:
    if isinstance(kept, dict) and isinstance(original, dict):
        for name, value in original.items():
            field = f"{path}.{name}".lstrip(".")
            yield from _missing_in(kept[name], value, field) if name in kept else [field]
    elif isinstance(kept, list) and isinstance(original, list):
        for place, (kept_item, item) in enumerate(zip(kept, original, strict=True)):
            yield from _missing_in(kept_item, item, f"{path}[{place}]")


def stranded_resources(install: ExtensionInstall, new: CrdManifest) -> Iterator[Risk]:
    """OLM v1 validates no resource against the new schema. One that it rejects stays, and may not be updated."""
    live = install.live_crd(new.name)
    if live is None or not (install.extension.skips_crd_preflight and install.refused_changes(new)):
        return
    rejected: dict[str, str] = {}
    for version, schema in _schemas_to_meet(live, new):
        validator = Validator(schema)
        for resource in install.client.list(live.resource(version)):
            problems = validator.problems(as_served(schema, resource))
            if certain := [problem.text for problem in problems if problem.certain]:
                rejected.setdefault(resource_key(resource).path, listing(certain, most=2))
    if rejected:
        examples = _examples([f"{path}: {problem}" for path, problem in rejected.items()])
        yield Risk(
            f"The CRD {new.name} of {install.csv.name} rejects {count(len(rejected), 'existing resource')}, which "
            f"the operator may then be unable to read or update ({examples})."
        )
