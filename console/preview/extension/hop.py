"""The preview of one hop of a ClusterExtension, and the cluster as that hop leaves it."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from console.model import kinds
from console.model.errors import Unreadable
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.preview.differences.registry import shared_differences
from console.preview.extension import bundle_rules
from console.preview.extension.crds import crd_preflight, deleted_resources, pruned_fields, stranded_resources
from console.preview.extension.install import ExtensionInstall
from console.preview.extension.installer import installer_permissions
from console.preview.install import checking
from console.preview.preview import operator_preview
from console.preview.projection import left_by
from console.preview.result import Blocker, BlockerKind, Difference, OperatorPreview, Outcome, Section, Unchecked
from console.preview.rules import crds, deployments, dry_runs, pods, validity
from console.preview.rules.registry import NOT_TRIED

_RECREATE = (
    "This change needs a new CRD, and deleting the old CRD deletes its resources. Save the resources, set the new "
    "version, delete the CRD, and create the resources again in the new format."
)
# The rules of OLM v0 find these too, but their workarounds speak of InstallPlans and CSVs.
_WORKAROUNDS = {
    BlockerKind.CRD_SCOPE_CHANGED: _RECREATE,
    BlockerKind.CRD_KIND_CHANGED: _RECREATE,
    BlockerKind.STORED_VERSION_DROPPED: "Move every resource to a version that the new CRD has, and then remove the "
    "old version from the CRD's status.storedVersions.",
    BlockerKind.ROLE_REF_CHANGED: "Set the new version, and then delete the binding. OLM v1 creates the new one.",
    BlockerKind.SELECTOR_CHANGED: "Set the new version, and then delete the Deployment with --cascade=orphan, and its "
    "ReplicaSets. OLM v1 creates the new Deployment.",
}


def preview_extension(install: ExtensionInstall) -> OperatorPreview:
    deleted = checking("The CRDs that are deleted", _crds_deleted, install)
    found = [*map(_for_v1, _outcomes(install)), *shared_differences(install, *deleted)]
    replaced = install.pick.replaces
    if replaced and install.previous is None:
        found.append(Unchecked("Which images and permissions are new", f"The bundle of {replaced.name} was not read."))
    return structs.replace(
        operator_preview(install, found),
        subscription=install.extension.key,
        old_csv=replaced.name if replaced else "",
        old_version=replaced.version if replaced else "",
    )


def _for_v1(outcome: Outcome) -> Outcome:
    if isinstance(outcome, Blocker) and outcome.kind in _WORKAROUNDS:
        return structs.replace(outcome, workaround=_WORKAROUNDS[outcome.kind], automatic=None)
    return outcome


def _outcomes(install: ExtensionInstall) -> Iterator[Outcome]:
    found = list(_by_olms_rules(install))
    yield from found
    blocked = {outcome.object for outcome in found if isinstance(outcome, Blocker)}
    yield from dry_runs.refusals_of(install, install.rendered, blocked)
    yield NOT_TRIED


def _by_olms_rules(install: ExtensionInstall) -> Iterator[Outcome]:
    yield from checking("The features that the bundle uses", bundle_rules.unsupported, install)
    yield from bundle_rules.malformed(install)
    yield from checking("The kinds in the bundle", bundle_rules.missing_apis, install)
    yield from checking("The installer's permissions", installer_permissions, install)
    for document in install.rendered:
        yield from checking("Who owns the bundle's objects", bundle_rules.taken_object, install, document)
    yield from checking("The bindings in the bundle", validity.role_references, install)
    yield from checking("The resources of the CRDs that are deleted", deleted_resources, install)
    for crd in install.crds:
        for rule in (crd_preflight, crds.crd_update, crds.name_conflicts):
            yield from checking(f"CRD {crd.name}", rule, install, crd)
        yield from checking(f"The existing {crd.kind} resources", pruned_fields, install, crd)
        yield from checking(f"The existing {crd.kind} resources", stranded_resources, install, crd)
    for name in install.bundle.csv.deployments:
        yield from checking(f"Deployment {name}", _selector, install, name)
        yield from pods.pod_admission(install, name)


def _selector(install: ExtensionInstall, name: str) -> Iterator[Outcome]:
    """Whether another operator owns the Deployment is a rule of its own here."""
    return (found for found in deployments.deployment_update(install, name) if isinstance(found, Blocker))


def _crds_deleted(install: ExtensionInstall) -> Iterator[Difference]:
    for crd in install.dropped_crds:
        yield Difference(Section.CRDS, "-", f"{crd.name}: deleted, with any resources")


def left_by_extension(install: ExtensionInstall) -> dict[Key, Json | None]:
    left = left_by([install])
    for document in install.rendered:
        key = key_of(document)
        projected = left.get(key) or document
        metadata = Fields(projected).at("metadata")
        labels = metadata.mapping("labels") | install.extension.owner_labels
        spec = {"spec": document["spec"]} if key.kind == kinds.CRD and "spec" in document else {}
        left[key] = projected | spec | {"metadata": metadata.raw | {"labels": labels}}
    with suppress(Unreadable):  # A file without CRDs has none to remove.
        left |= dict.fromkeys(crd.key for crd in install.dropped_crds)
    return left
