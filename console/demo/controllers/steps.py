"""The steps of an InstallPlan: each resource of a bundle, with the RBAC that its CSV declares."""

from collections.abc import Iterator, Sequence

import msgspec

from console.demo.cache import InformerCache
from console.demo.controllers.resolver import ResolvedBundle
from console.demo.controllers.unpack import unpacked_manifests, unpacked_name
from console.demo.documents import digest, grant, manifest, merged, owner_labels, pointer
from console.model import kinds, names
from console.model.errors import ApiError
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from console.olm.v0.copies import component_label


def plan_steps(choice: ResolvedBundle, *, packed: bool) -> Iterator[Json]:
    """The steps of a `packed` bundle point at its ConfigMap. Others hold their manifests."""
    subscription, bundle = choice.subscription, choice.bundle
    catalog = subscription.catalog
    reference = {
        "kind": kinds.CONFIG_MAP,
        "name": unpacked_name(bundle),
        "namespace": catalog.namespace,
        "catalogSourceName": catalog.name,
        "catalogSourceNamespace": catalog.namespace,
        "replaces": choice.replaces,
        "properties": _properties(choice),
    }
    for document in _resources(bundle.manifests(), subscription.namespace, choice.replaces):
        group, _, version = document["apiVersion"].rpartition("/")
        resource = {
            "group": group,
            "version": version,
            "kind": document["kind"],
            "name": document["metadata"]["name"],
            "sourceName": catalog.name,
            "sourceNamespace": catalog.namespace,
            "manifest": msgspec.json.encode(reference if packed else document).decode(),
        }
        yield {"resolving": bundle.name, "resource": resource, "status": "Unknown"}


def bundle_lookup(choice: ResolvedBundle) -> Json:
    return {
        "path": choice.bundle.bundle_image,
        "identifier": choice.bundle.name,
        "replaces": choice.replaces,
        "catalogSourceRef": pointer(choice.subscription.catalog),
        "properties": _properties(choice),
    }


def step_manifest(cache: InformerCache, namespace: str, resource: Json) -> Json:
    document = msgspec.json.decode(resource["manifest"], type=Json)
    if "catalogSourceName" not in document:
        return document
    config_map = cache.entry(Key(kinds.CONFIG_MAP, document["namespace"], document["name"]))
    if config_map is None or "binaryData" not in config_map.document:
        raise ApiError(404, "NotFound", f'configmap "{document["name"]}" not found')
    resources = _resources(unpacked_manifests(config_map.document), namespace, document["replaces"])
    wanted = resource["kind"], resource["name"]
    return next(found for found in resources if (found["kind"], found["metadata"]["name"]) == wanted)


def _properties(choice: ResolvedBundle) -> str:
    properties: str = choice.bundle.manifests()[0]["metadata"]["annotations"][names.PROPERTIES]
    return properties


def _resources(manifests: Sequence[Json], namespace: str, replaces: str) -> Iterator[Json]:
    packed_csv = next(document for document in manifests if document["kind"] == kinds.CSV)
    csv = merged(packed_csv, {"metadata": {"namespace": namespace}})
    if replaces:
        csv = merged(csv, {"spec": {"replaces": replaces}})
    properties = msgspec.json.decode(csv["metadata"]["annotations"][names.PROPERTIES])["properties"]
    labels = {names.MANAGED: "true", component_label(properties[0]["value"]["packageName"], namespace): ""}
    for document in (csv, *(other for other in manifests if other is not packed_csv), *_rbac(csv)):
        namespaced = document["kind"] not in KINDS or KINDS[document["kind"]].namespaced
        yield merged(document, {"metadata": {"labels": labels, "namespace": namespace if namespaced else None}})


def _rbac(document: Json) -> Iterator[Json]:
    """The names are the same on a reinstall, which is how a new CSV comes to adopt what the last one left."""
    csv, install = key_of(document), document["spec"]["install"]["spec"]
    for permission in install["permissions"]:
        account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission["serviceAccountName"])
        name = f"{f'{csv.name}-{account.name}'[:24]}-{digest((csv.name, permission), 10)}"
        yield manifest(*account)
        yield from grant(Key(kinds.ROLE, csv.namespace, name), permission["rules"], account, labels=owner_labels(csv))
    for permission in install["clusterPermissions"]:
        account = Key(kinds.SERVICE_ACCOUNT, csv.namespace, permission["serviceAccountName"])
        role = Key(kinds.CLUSTER_ROLE, "", f"{csv.name}-{digest((csv, permission), 10)}")
        yield from grant(role, permission["rules"], account, labels=owner_labels(csv))
