"""The cluster as a hop will leave it, so that the next hop is judged against that."""

from collections.abc import Iterator, Sequence

from console.analysis.requirements import service_accounts
from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from console.olm.manifests import CrdManifest
from console.preview.install import Install
from console.preview.rules.requirements import ALONGSIDE
from console.preview.rules.service_accounts import gains_new_owner
from console.preview.workloads import planned_deployment

Projected = Iterator[tuple[Key, Json | None]]

_CLUSTER_SCOPED = ("PriorityClass", "Console")  # The beginnings of the kinds that a bundle may ship beside RBAC.


def left_by(installs: Sequence[Install]) -> dict[Key, Json | None]:
    """Return the objects as a successful hop leaves them, with None for a deleted object."""
    return dict(item for install in installs for part in (_shipped, _accounts, _operator) for item in part(install))


def _shipped(install: Install) -> Projected:
    for document in install.bundle.objects:
        kind, metadata = document["kind"], Fields(document).at("metadata")
        if kind == kinds.CRD:
            yield _stored_crd(install, document)
        elif kind != "Secret":
            namespaced = KINDS[kind].namespaced if kind in KINDS else not kind.startswith(_CLUSTER_SCOPED)
            key = Key(kind, install.namespace if namespaced else "", metadata.text("name"))
            yield key, document | {"metadata": metadata.raw | {"namespace": key.namespace}}


def _stored_crd(install: Install, document: Json) -> tuple[Key, Json]:
    """The server adds the storage version to those that it lists as stored, and never takes one off."""
    new, metadata = CrdManifest.parse(document), Fields(document).at("metadata")
    before = install.live_crd(new.name)
    kept = (version for version in (before.stored_versions if before else ()) if version in new.versions)
    annotations = {**new.annotations, f"{ALONGSIDE}0": install.csv.key.path}
    status = {"storedVersions": list(dict.fromkeys((*kept, new.storage_version)))}
    return new.key, document | {"metadata": metadata.raw | {"annotations": annotations}, "status": status}


def _accounts(install: Install) -> Projected:
    csv = install.csv
    owner = {"apiVersion": KINDS[kinds.CSV].api_version, "kind": kinds.CSV, "name": csv.name}
    shipped = {found.at("metadata").text("name") for found in install.bundle.of_kind(kinds.SERVICE_ACCOUNT)}
    before = service_accounts(install.previous.record) if install.previous else set()
    for name in sorted({*service_accounts(csv), *shipped, *before}):
        key = install.key(kinds.SERVICE_ACCOUNT, name)
        if name in shipped or name in service_accounts(csv):
            owners = [owner] if gains_new_owner(install, name) else []
            yield key, _document(key, ownerReferences=owners)
        elif (account := install.view.partial.find(key)) and [it.key.name for it in account.meta.owners] == [
            csv.replaces
        ]:
            yield key, None


def _operator(install: Install) -> Projected:
    csv = install.csv
    if previous := install.previous:
        yield previous.record.key, None
        yield from ((install.key(kinds.DEPLOYMENT, name), None) for name in previous.deployments)
    yield csv.key, install.bundle.csv.document | {"status": {"phase": "Succeeded"}}
    yield install.key(kinds.OPERATOR_CONDITION, csv.name), None
    for name in install.bundle.csv.deployments:
        deployment = planned_deployment(install, name)
        yield (
            key_of(deployment.raw),
            deployment.raw | {"status": {"replicas": deployment.at("spec").number("replicas", 1)}},
        )
    for key in (Key(kinds.API_SERVICE, "", name) for name in csv.api_services):
        yield key, _document(key, labels={names.OWNER: csv.name, names.OWNER_NAMESPACE: csv.namespace})


def _document(key: Key, **metadata: object) -> Json:
    identity = {"name": key.name, "namespace": key.namespace}
    return {"apiVersion": KINDS[key.kind].api_version, "kind": key.kind, "metadata": identity | metadata}
