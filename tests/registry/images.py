"""Builds images, and serves them from a mock registry on loopback.

def test_something(image_registry):
    by_digest = image_registry.add_bundle("registry.example/etcd-bundle:v1", [csv, crd])
"""

import gzip
import hashlib
import io
import json
import os
import re
import tarfile
from pathlib import Path

import pytest

from console.registry.content import CONFIGS_LABEL
from console.registry.reference import ImageReference
from tests.registry.servers import Server

OCI = "application/vnd.oci.image."
DEFAULT_CONF = Path(__file__).with_name("registries.conf").read_text()


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def layer(files, *, compress=True):
    """Each value is a file's bytes, or the attributes of a member without content."""
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w") as tar:
        for name, value in files.items():
            member, content = tarfile.TarInfo(name), value if isinstance(value, bytes) else b""
            member.size = len(content)
            for attribute, setting in ({} if isinstance(value, bytes) else value).items():
                setattr(member, attribute, setting)
            tar.addfile(member, io.BytesIO(content))
    return gzip.compress(output.getvalue(), 1, mtime=0) if compress else output.getvalue()


def descriptor(kind, data):
    return {"mediaType": OCI + kind, "digest": digest(data), "size": len(data)}


def image(layers, labels=None):
    """Return the manifest, and the blobs that it names."""
    config = json.dumps({"architecture": "amd64", "os": "linux", "config": {"Labels": labels}}).encode()
    manifest = {
        "schemaVersion": 2,
        "mediaType": OCI + "manifest.v1+json",
        "config": descriptor("config.v1+json", config),
        "layers": [descriptor("layer.v1.tar+gzip", data) for data in layers],
    }
    return json.dumps(manifest).encode(), [config, *layers]


def index(manifests):
    """`manifests` maps a platform, such as linux/amd64, to a manifest."""
    entries = [
        descriptor("manifest.v1+json", body)
        | {"platform": dict(zip(("os", "architecture"), name.split("/"), strict=True))}
        for name, body in manifests.items()
    ]
    return json.dumps({"schemaVersion": 2, "mediaType": OCI + "index.v1+json", "manifests": entries}).encode(), []


def bundle_image(manifests, annotations=None):
    files = {f"manifests/{number}.json": json.dumps(item).encode() for number, item in enumerate(manifests)}
    files["metadata/annotations.yaml"] = json.dumps({"annotations": annotations or {}}).encode()
    return image([layer(files)], annotations)


def catalog_image(blobs):
    files = {"configs/catalog.json": "\n".join(map(json.dumps, blobs)).encode()}
    return image([layer(files)], {CONFIGS_LABEL: "/configs"})


class MockRegistry(Server):
    """Each `add` sends the image's host here, and returns the image's name by digest.

    A client reads registries.conf once, so add the first image of each host before the client's first use.
    """

    def __init__(self, monkeypatch, folder, tls=None):
        super().__init__(lambda request: self.intercept(request) or self._answer(request), tls)
        self.intercept = lambda request: None
        self.manifests, self.blobs = {}, {}
        self._monkeypatch, self._conf, self._insecure = monkeypatch, folder / "registries.conf", not tls

    def add_bundle(self, name, manifests, annotations=None):
        return self.add(name, *bundle_image(manifests, annotations))

    def add_catalog(self, name, blobs):
        return self.add(name, *catalog_image(blobs))

    def add_image(self, name):
        """The name may hold a made-up digest: the image then passes a check, but no pull."""
        return self.add(name, *image([], {"name": name}))

    def add(self, name, manifest, blobs):
        reference = ImageReference.parse(name)
        self.serve_host(reference.host)
        for version in (reference.digest or reference.tag, digest(manifest)):
            self.manifests[reference.name.replace(":", "-"), version] = manifest
        self.blobs |= {digest(blob): blob for blob in blobs}
        return f"{reference.name}@{digest(manifest)}"

    def serve_host(self, host):
        """Send this host here, so that its images are missing rather than blocked."""
        text = Path(os.environ["CONTAINERS_REGISTRIES_CONF"]).read_text()
        location = f"{self.address}/{host.replace(':', '-')}"
        table = f'[[registry]]\nprefix = "{host}"\nlocation = "{location}"\ninsecure = {json.dumps(self._insecure)}\n'
        self._conf.write_text(text if table in text else f"{text}\n{table}")
        self._monkeypatch.setenv("CONTAINERS_REGISTRIES_CONF", str(self._conf))

    def _answer(self, request):
        if asked := re.search(r"/v2/(.+)/(manifests|blobs)/(.+)", request.path):
            repository, kind, version = asked.groups()
            if kind == "blobs" and version in self.blobs:
                return 200, {}, self.blobs[version]
            if body := self.manifests.get((repository, version)):
                return 200, {"Content-Type": json.loads(body)["mediaType"], "Docker-Content-Digest": digest(body)}, body
        return 404, {"Content-Type": "application/json"}, b'{"errors": [{"code": "MANIFEST_UNKNOWN"}]}'


@pytest.fixture
def image_registry(monkeypatch, tmp_path_factory):
    with MockRegistry(monkeypatch, tmp_path_factory.mktemp("registry")) as registry:
        yield registry
