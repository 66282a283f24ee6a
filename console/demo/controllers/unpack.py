"""The Job that unpacks a bundle's image into a ConfigMap, in the catalog's namespace."""

import base64
import gzip
import hashlib

import msgspec

from console.demo.bundle import IMAGES, DemoBundle
from console.demo.controller import Controller
from console.demo.documents import manifest, owned_by
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.fields import Json
from console.model.operators import OperatorGroup
from console.model.workloads import Job

_DEFAULT_TIMEOUT = 600


def unpacked_name(bundle: DemoBundle) -> str:
    """Of the Job, and of its ConfigMap."""
    return hashlib.sha256(bundle.bundle_image.encode()).hexdigest()[:63]


def unpacked_content(bundle: DemoBundle) -> Json:
    """What `opm alpha bundle extract -z` writes to the ConfigMap. The API wraps binary data in base64 once more."""
    files = {
        f"{document['metadata']['name']}.{document['kind'].lower()}.yaml": msgspec.json.encode(document)
        for document in bundle.manifests()
    }
    packed = {name: base64.b64encode(gzip.compress(content, mtime=0)) for name, content in files.items()}
    annotations = {
        "olm.contentEncoding": "gzip+base64",
        "olm.sourceImage": bundle.bundle_image,
        "operators.operatorframework.io.bundle.package.v1": bundle.package,
    }
    return {
        "metadata": {"annotations": annotations},
        "binaryData": {name: base64.b64encode(content).decode() for name, content in packed.items()},
    }


def unpacked_manifests(config_map: Json) -> list[Json]:
    packed = (base64.b64decode(content) for content in config_map["binaryData"].values())
    return [msgspec.json.decode(gzip.decompress(base64.b64decode(content)), type=Json) for content in packed]


def unpack_job(controller: Controller, catalog: CatalogSource, bundle: DemoBundle, group: OperatorGroup) -> Job:
    """The Job for this bundle. One that has failed stays, and so blocks, until someone deletes it."""
    name = unpacked_name(bundle)
    labels = {names.MANAGED: "true", names.UNPACK_JOB: name}
    store = controller.ensure(
        manifest(kinds.CONFIG_MAP, catalog.namespace, name, labels=labels, owners=[owned_by(catalog)])
    )
    owner = {"apiVersion": "v1", "kind": kinds.CONFIG_MAP, "name": name, "uid": store.metadata["uid"]}
    extract = {
        "name": "extract",
        "image": f"{IMAGES}/olm/opm:v1.47.0",
        "env": [{"name": "CONTAINER_IMAGE", "value": bundle.bundle_image}],
    }
    pod = {
        "restartPolicy": "Never",
        "serviceAccountName": catalog.name,
        "initContainers": [{"name": "pull", "image": bundle.bundle_image}],
        "containers": [extract],
    }
    # OLM reads any Go duration here, and the simulator whole seconds.
    seconds = dict(group.unpack_durations).get(names.UNPACK_TIMEOUT, "").removesuffix("s")
    spec = {
        "activeDeadlineSeconds": int(seconds) if seconds.isdecimal() else _DEFAULT_TIMEOUT,
        "backoffLimit": 3,
        "template": {"metadata": {"labels": labels}, "spec": pod},
    }
    job = controller.ensure(manifest(kinds.JOB, catalog.namespace, name, labels=labels, owners=[owner], spec=spec))
    assert isinstance(job.record, Job)
    return job.record
