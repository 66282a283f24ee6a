"""OLM holds every existing resource against the new schema of each version that is served before and after."""

from collections.abc import Iterator

from console.model.commands import kubectl
from console.model.errors import ApiError
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.text import count, listing
from console.preview.install import Install
from console.preview.manifests import CrdManifest
from console.preview.result import Blocker, BlockerKind, Outcome, Risk, Unchecked
from console.preview.schema import violations

_EXAMPLES = 3


def existing_resources(install: Install, new: CrdManifest) -> Iterator[Outcome]:
    live = install.live_crd(new.name)
    if live is None:
        return
    for version in (version for version in new.served if version in live.served):
        schema = new.versions[version].schema
        if not install.thorough and schema.raw == live.versions[version].schema.raw:
            continue
        try:
            rejected = dict(_rejected(install, live, version, schema))
        except ApiError as error:
            if error.status != 500 or "conversion webhook" not in error.message:
                raise
            yield Blocker(
                BlockerKind.CONVERSION_WEBHOOK_DOWN,
                new.key,
                f"OLM must list the {live.kind} resources as {version} to validate them, and cannot: {error.message}",
                "Bring the installed operator's conversion webhook back first.",
            )
            return
        if rejected:
            yield _rejection(new, version, rejected)
            return
        if not install.view.live:
            yield Unchecked(f"Any {live.kind} that is not in this input", "A file may hold only some.")


def _rejected(install: Install, live: CrdManifest, version: str, schema: Fields) -> Iterator[tuple[Key, str]]:
    for document in install.client.list(live.resource(version)):
        if problem := listing(violations(schema, document), most=2):
            metadata = Fields(document).at("metadata")
            yield Key(live.kind, metadata.text("namespace"), metadata.text("name")), problem


def _rejection(new: CrdManifest, version: str, rejected: dict[Key, str]) -> Outcome:
    examples = list(rejected)[:_EXAMPLES]
    problems = "; ".join(f"{key.path}: {rejected[key]}" for key in examples)
    resources = count(len(rejected), f"existing {new.kind} resource")
    message = f"The new schema of {new.name} {version} rejects {resources} ({problems})."
    if new.converts_by_webhook and new.is_v1:
        return Risk(f"{message} OLM goes on, trusting the new conversion webhook.")
    edits = (
        kubectl("edit", f"{new.plural}.{version}.{new.group}", key.name, *(("-n", key.namespace) * bool(key.namespace)))
        for key in examples
    )
    workaround = "Change them so that both schemas accept them, or save and delete them until after the upgrade."
    return Blocker(BlockerKind.SCHEMA_REJECTS_RESOURCES, new.key, message, workaround, tuple(edits))
