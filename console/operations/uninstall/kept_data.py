"""The CRDs and custom resources that an uninstall keeps."""

from collections.abc import Iterable, Iterator, Sequence

from console.engine.resources import Resource, Unlisted, list_resources
from console.model.commands import kubectl
from console.model.csv import Csv
from console.model.events import SourceInfo
from console.model.text import count, listing
from console.olm.manifests import CrdManifest
from console.operations.reinstall.preflight import Assessment
from console.session.fresh import FreshView


def report_kept_data(
    crds: Iterable[CrdManifest], others: Sequence[Csv], view: FreshView, source: SourceInfo, result: Assessment
) -> None:
    """Report the CRDs and custom resources that are kept. None is deleted, so a forbidden list is only a warning."""
    unlisted: list[Unlisted] = []
    unshared = []
    for crd in crds:
        resources = list_resources(crd.resource(next(iter(crd.served), crd.storage_version)), view)
        if isinstance(resources, Unlisted):
            unlisted.append(resources)
        elif resources:
            names = listing(resource.key.path for resource in resources)
            result.warnings.append(f"{count(len(resources), crd.kind)} will remain: {names}.")
            result.questions += _finalizer_question(resources)
        if sharing := [str(csv.key) for csv in others if crd.name in csv.owned_crds]:
            result.checked.append(f"CRD {crd.name} is still used by {listing(sharing)}.")
        else:
            unshared.append(crd.name)
    sentences = []
    if unlisted:
        sentences.append(
            f"Could not list {listing(resources.name for resources in unlisted)}: {unlisted[0].reason.rstrip('.')}. "
            "All custom resources are kept, but one that has a finalizer cannot be deleted once the operator is gone."
        )
    if unshared:
        command = kubectl("delete", "crd", *unshared).render(source)
        sentences.append(
            f"{count(len(unshared), 'CRD')} will remain. To delete the CRDs and all of their custom resources "
            f"afterwards, run: {command}"
        )
    if sentences:
        result.warnings.append(" ".join(sentences))


def _finalizer_question(resources: Sequence[Resource]) -> Iterator[str]:
    if held := [resource for resource in resources if resource.finalizers]:
        finalizers = listing(dict.fromkeys(finalizer for resource in held for finalizer in resource.finalizers))
        yield (
            f"{listing(str(resource.key) for resource in held)} has the finalizer {finalizers}. Once the "
            "operator is gone, deleting that resource or its namespace will hang. Delete any resources that "
            "you no longer want before you uninstall. Continue?"
        )
