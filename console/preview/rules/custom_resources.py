"""Before it updates a CRD, OLM validates every existing resource against the new schema."""

from collections.abc import Iterator

from console.model.commands import kubectl
from console.model.errors import ApiError
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.text import count, listing
from console.olm.manifests import CrdManifest
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Risk, Unchecked
from console.preview.rules.openshift import validates_shared_schema_only
from console.preview.schema.validator import Validator

_EXAMPLES = 3

Reasons = dict[Key, str]


def existing_resources(install: Install, new: CrdManifest) -> Iterator[Outcome]:
    live = install.live_crd(new.name)
    if live is None:
        return
    for version, schema in _schemas(install, live, new).items():
        if not install.thorough and schema.raw == live.versions[version].schema.raw:
            continue
        try:
            rejected, undecided = _validated(install, live, version, schema)
        except ApiError as error:
            if error.status != 500 or "conversion webhook" not in error.message:
                raise
            yield Blocker(
                BlockerKind.CONVERSION_WEBHOOK_DOWN,
                new.key,
                f"OLM must list the {live.kind} resources as {version} to validate them, but that request "
                f"fails: {error.message}",
                "Fix the conversion webhook of the installed operator first.",
            )
            return
        if undecided:
            subject = f"Whether the new schema of {new.name} {version} accepts {_counted(new, undecided)}"
            yield Unchecked(subject, f"{_examples(undecided)}.")
        if rejected:
            yield _rejection(install, new, version, rejected)
            return
        if not install.view.live:
            yield Unchecked(
                f"{live.kind} resources that are not in the input", "The input may not contain all of them."
            )


def _schemas(install: Install, live: CrdManifest, new: CrdManifest) -> dict[str, Fields]:
    """The versions in which OLM lists the resources, each with its new schema."""
    if not validates_shared_schema_only(install):
        return {version: new.versions[version].schema for version in new.served if version in live.served}
    shared = _shared_schema(new)
    if shared is None:
        return {version: new.versions[version].schema for version in live.served if version in new.versions}
    before = _shared_schema(live)
    return {} if before and before.raw == shared.raw else dict.fromkeys(live.served, shared)


def _shared_schema(crd: CrdManifest) -> Fields | None:
    first, *others = (version.schema for version in crd.versions.values())
    return first if all(other.raw == first.raw for other in others) else None


def _validated(install: Install, live: CrdManifest, version: str, schema: Fields) -> tuple[Reasons, Reasons]:
    """The resources that the schema rejects, and those of which that is not known."""
    validator = Validator(schema)
    rejected: Reasons = {}
    undecided: Reasons = {}
    for document in install.client.list(live.resource(version)):
        metadata = Fields(document).at("metadata")
        key = Key(live.kind, metadata.text("namespace"), metadata.text("name"))
        problems = validator.problems(document)
        if certain := [problem.text for problem in problems if problem.certain]:
            rejected[key] = listing(certain, most=2)
        elif problems:
            undecided[key] = listing((problem.text for problem in problems), most=2)
    return rejected, undecided


def _counted(crd: CrdManifest, reasons: Reasons) -> str:
    return count(len(reasons), f"existing {crd.kind} resource")


def _examples(reasons: Reasons) -> str:
    return "; ".join(f"{key.path}: {reasons[key]}" for key in list(reasons)[:_EXAMPLES])


def _rejection(install: Install, new: CrdManifest, version: str, rejected: Reasons) -> Outcome:
    message = f"The new schema of {new.name} {version} rejects {_counted(new, rejected)} ({_examples(rejected)})."
    if validates_shared_schema_only(install):
        if _shared_schema(new) is None:
            return Risk(
                f"{message} OLM on this OpenShift release upgrades anyway, because the CRD's versions have "
                "different schemas."
            )
    elif new.converts_by_webhook and new.is_v1:
        return Risk(f"{message} OLM upgrades anyway, because it relies on the new conversion webhook.")
    resource = f"{new.plural}.{version}.{new.group}"
    edits = (
        kubectl("edit", resource, key.name, *(("-n", key.namespace) if key.namespace else ()))
        for key in list(rejected)[:_EXAMPLES]
    )
    workaround = (
        "Edit these resources so that both the old and the new schema accept them. Or back them up, delete them, "
        "and restore them after the upgrade."
    )
    return Blocker(BlockerKind.SCHEMA_REJECTS_RESOURCES, new.key, message, workaround, tuple(edits))
