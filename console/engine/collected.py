"""The volume claims and custom resources that would be collected when OLM deletes the version that it replaces."""

from collections.abc import Iterable
from typing import NamedTuple

from console.engine.resources import VOLUME_CLAIMS, Unlisted, list_resources
from console.model import kinds, names
from console.model.csv import Csv
from console.model.errors import ApiError
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.workloads import Deployment
from console.olm.manifests import CrdManifest
from console.preview.bundle import read_bundle
from console.session.fresh import FreshView


class Collected(NamedTuple):
    deployments: list[Key]  # Those that the new version does not have.
    objects: list[Key] | Unlisted


def collected_with_old_version(view: FreshView, plan: Key, old_csv: str, new_csv: str) -> Collected:
    """Return what is garbage-collected with the old version.

    Every upgrade deletes a CSV and few CSVs own data, so unreadable objects matter only if a Deployment is deleted.
    """
    old = view.get(Csv, Key(kinds.CSV, plan.namespace, old_csv))
    if old is None:
        return Collected([], [])
    kept = read_bundle(view.document(plan) or {}, new_csv, view.dynamic).csv.deployments
    keys = (Key(kinds.DEPLOYMENT, old.namespace, found.name) for found in old.deployments if found.name not in kept)
    dropped = [deployment for key in keys if (deployment := view.get(Deployment, key))]
    neighbours = view.all(Csv, old.namespace) if dropped else [old]
    documents = (view.partial.document(Key(kinds.CRD, "", crd)) for csv in neighbours for crd in csv.owned_crds)
    crds = (CrdManifest.parse(document) for document in documents if document)
    collected, unread = collected_with(view, old.namespace, {record.uid for record in (old, *dropped)}, crds)
    return Collected([deployment.key for deployment in dropped], unread if unread and dropped else collected)


def collected_with(
    view: FreshView, namespace: str, deleted: set[str], crds: Iterable[CrdManifest]
) -> tuple[list[Key], Unlisted | None]:
    """Return the volume claims and resources that go with the objects of these UIDs, and the first kind not read."""
    owners = _Owners(view, namespace, deleted)
    collected: dict[Key, None] = {}
    for resource in (VOLUME_CLAIMS, *(crd.resource(crd.served[0]) for crd in crds if crd.served)):
        # A cluster-scoped object cannot have a namespaced owner.
        listed = list_resources(resource, view, namespace) if resource.namespaced else []
        if isinstance(listed, Unlisted):
            owners.unread.append(listed)
        else:
            collected |= {found.key: None for found in listed if owners.all_go(found.owners)}
    return list(collected), next(iter(owners.unread), None)


class _Owners:
    """Follows owner references upwards, through objects of any kind."""

    def __init__(self, view: FreshView, namespace: str, deleted: set[str]) -> None:
        self._client = view.dynamic
        self._namespace = namespace
        self._goes = dict.fromkeys(deleted, True)
        self.unread: list[Unlisted] = []

    def all_go(self, references: tuple[Fields, ...]) -> bool:
        for reference in references:
            if (uid := reference.text("uid")) not in self._goes:
                self._goes[uid] = False  # Until it is known, as references can form a cycle.
                self._goes[uid] = self._is_collected(reference)
        return bool(references) and all(self._goes[reference.text("uid")] for reference in references)

    def _is_collected(self, reference: Fields) -> bool:
        # What a pod owns goes with it at every restart.
        if reference.text("kind") == kinds.POD:
            return False
        if (resource := self._client.resource(reference.text("apiVersion"), reference.text("kind"))) is None:
            return False
        try:
            metadata = Fields(self._client.get(resource, self._namespace, reference.text("name"))).at("metadata")
        except ApiError as error:
            if error.status not in (403, 500):
                raise
            self.unread.append(Unlisted(resource, error.message))
            return False
        # OLM gives its own objects to the new CSV.
        of_olm = not metadata.mapping("labels").keys().isdisjoint((names.OWNER, names.MANAGED))
        return not of_olm and self.all_go(tuple(metadata.each("ownerReferences")))
