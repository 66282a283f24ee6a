"""A bundle's manifests: from a plan's steps, the ConfigMap that OLM unpacked, its catalog or its image."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from console.model import kinds, names
from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.images import Images
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.decoding import ManifestDecoder
from console.olm.manifests import CrdManifest, CsvManifest

_LARGEST_BUNDLE = 64 << 20  # A ConfigMap holds 1 MiB, and real bundles compress about twentyfold.
_PULL_SECRET = "Secret"  # As a step's kind. A bundle's own Secret is a BundleSecret.


class BundleMissing(CannotProceed):
    def __init__(self, config_map: Key) -> None:
        super().__init__(f"{config_map}, which held the unpacked bundle, no longer exists.")
        self.config_map = config_map


class UnpackedBundle(NamedTuple):
    csv: CsvManifest
    crds: Mapping[str, CrdManifest]
    objects: Sequence[Json]  # All that it ships beside the CSV, without the RBAC that OLM derives from that.

    def of_kind(self, *wanted: str) -> list[Fields]:
        return [Fields(document) for document in self.objects if document["kind"] in wanted]

    def ships(self, kind: str, name: str) -> bool:
        return any(fields.at("metadata").text("name") == name for fields in self.of_kind(kind))


def planned_csvs(plan: Json) -> list[str]:
    fields = Fields(plan)
    resources = (step.at("resource") for step in fields.at("status").each("plan"))
    created = (resource.text("name") for resource in resources if resource.text("kind") == kinds.CSV)
    return list(dict.fromkeys((*created, *fields.at("spec").texts("clusterServiceVersionNames"))))


def read_bundle(plan: Json, csv_name: str, client: DynamicClient) -> UnpackedBundle:
    """Read a CSV's bundle from an InstallPlan.

    Raises BundleMissing if it is known to be gone, and CannotProceed if it cannot be read.
    """
    steps = (step for step in Fields(plan).at("status").each("plan") if step.text("resolving") == csv_name)
    resources = (step.at("resource") for step in steps)
    decoder = ManifestDecoder()
    manifests = [decoder.decode(found.text("manifest")) for found in resources if found.text("kind") != _PULL_SECRET]
    reference = next((manifest for manifest in manifests if manifest.text("catalogSourceName")), Fields(None))
    if reference:
        manifests = _unpacked(Key(kinds.CONFIG_MAP, reference.text("namespace"), reference.text("name")), client)
    if bundle := _assembled(manifests, Fields(plan).at("metadata").text("namespace"), reference):
        return bundle
    raise CannotProceed(
        f"The InstallPlan has no manifests for {csv_name}. Its bundle is not unpacked yet, or is missing from the "
        "input."
    )


def fetch_bundle(bundle: Bundle, namespace: str, replaces: str, images: Images | None) -> UnpackedBundle:
    """Read a bundle that OLM has not unpacked from its catalog or image. Raises CannotProceed if it cannot be read."""
    if not bundle.manifests and images is None:
        raise CannotProceed(
            f"The bundle of {bundle.name} is available only from an image registry, and no registry was contacted."
        )
    texts = images.manifests(bundle.image) if images and not bundle.manifests else bundle.manifests
    reference = Fields({"replaces": replaces, "properties": bundle.annotation})
    unpacked = _assembled(list(map(ManifestDecoder().decode, texts)), namespace, reference)
    if unpacked is None or unpacked.csv.record.name != bundle.name:
        raise CannotProceed(f"The catalog's bundle for {bundle.name} does not contain a CSV with that name.")
    return unpacked


def _assembled(manifests: Sequence[Fields], namespace: str, reference: Fields) -> UnpackedBundle | None:
    csv = next((manifest for manifest in manifests if manifest.text("kind") == kinds.CSV), None)
    if csv is None:
        return None
    objects = [manifest.raw for manifest in manifests if _is_shipped(manifest)]
    crds = [CrdManifest.parse(document) for document in objects if document["kind"] == kinds.CRD]
    return UnpackedBundle(
        CsvManifest.parse(_as_created(csv, namespace, reference)), {crd.name: crd for crd in crds}, objects
    )


def _is_shipped(manifest: Fields) -> bool:
    derived = names.OWNER in manifest.at("metadata", "labels").raw and manifest.text("kind").endswith(
        (kinds.ROLE, kinds.ROLE_BINDING)
    )
    return manifest.text("kind") not in ("", kinds.CSV, kinds.SUBSCRIPTION) and not derived


def _as_created(csv: Fields, namespace: str, reference: Fields) -> Json:
    """Return the CSV as OLM would create it.

    Some authors publish a CSV exported from a cluster, which would look like a copy.
    """
    annotations = csv.at("metadata").mapping("annotations")
    annotations.pop(names.OPERATOR_NAMESPACE, None)
    spec = csv.at("spec").raw
    if reference:
        spec = spec | {"replaces": reference.text("replaces")}
        annotations[names.PROPERTIES] = reference.text("properties")
    metadata = {
        "name": csv.at("metadata").text("name"),
        "namespace": namespace,
        "labels": csv.at("metadata").mapping("labels"),
        "annotations": annotations,
    }
    return {"apiVersion": kinds.KINDS[kinds.CSV].api_version, "kind": kinds.CSV, "metadata": metadata, "spec": spec}


def _unpacked(key: Key, client: DynamicClient) -> list[Fields]:
    document = client.get(ApiResource.of(kinds.CONFIG_MAP), key.namespace, key.name)
    if document is None:
        raise BundleMissing(key)
    config_map, decoder = Fields(document), ManifestDecoder()
    if config_map.at("metadata", "annotations").text("olm.contentEncoding") != "gzip+base64":
        return [decoder.decode(text) for _, text in sorted(config_map.mapping("data").items())]
    manifests, room = [], _LARGEST_BUNDLE
    for name, encoded in sorted(config_map.mapping("binaryData").items()):
        try:
            # Once for OLM's encoding, and once more as binaryData.
            compressed, gunzip = base64.b64decode(base64.b64decode(encoded)), zlib.decompressobj(wbits=31)
            content = gunzip.decompress(compressed, room + 1)
        except (ValueError, zlib.error) as error:
            raise CannotProceed(f"Cannot decode {name} in {key}: {error}.") from None
        if (room := room - len(content)) < 0:
            raise CannotProceed(
                f"The bundle in {key} is larger than the limit of {_LARGEST_BUNDLE >> 20} MiB when unpacked."
            )
        if not gunzip.eof:
            raise CannotProceed(f"{name} in {key} is truncated.")
        manifests.append(decoder.decode(content.decode(errors="replace")))
    return manifests
