import json
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from console.model.errors import CannotProceed
from console.registry import limits
from console.registry.client import RegistryClient
from console.registry.content import CONFIGS_LABEL, DATABASE_LABEL
from console.registry.mirrors import MirrorRule
from tests.registry.images import catalog_image, digest, image, index, layer

NAME = "registry.example/catalog:v1"


def files(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if not path.is_dir()}


def pull(registry, *layers):
    blobs = [item if isinstance(item, bytes) else layer(item) for item in layers]
    registry.add(NAME, *image(blobs, {CONFIGS_LABEL: "/configs"}))
    return files(RegistryClient().catalog(NAME).folder)


def test_a_bundle_has_its_two_folders_and_nothing_else(image_registry):
    content = {"manifests/csv.yaml": b"csv", "metadata/annotations.yaml": b"notes"}
    name = image_registry.add(NAME, *image([layer(content | {"tests/scorecard.yaml": b""})]))
    pulled = RegistryClient().bundle(NAME)
    assert (pulled.digest, files(pulled.folder)) == (name.partition("@")[2], content)


def test_a_cached_image_costs_no_request_by_digest_and_one_by_tag(image_registry):
    name = image_registry.add_catalog(NAME, [{"schema": "olm.package"}])
    first = RegistryClient().catalog(NAME)
    image_registry.requests.clear()
    assert RegistryClient().catalog(name) == first
    assert image_registry.requests == []
    assert RegistryClient().catalog(NAME) == first
    assert len(image_registry.requests) == 1
    image_registry.add_catalog(NAME, [{"schema": "moved"}])
    assert b"moved" in files(RegistryClient().catalog(NAME).folder)["catalog.json"]


def test_offline_serves_the_cache_and_opens_no_connection(image_registry, lookups):
    cached = image_registry.add_catalog(NAME, [{}])
    other = image_registry.add_bundle("registry.example/bundle:v1", [{}])
    pulled = RegistryClient().catalog(cached)
    lookups.clear()
    client = RegistryClient(offline=True)
    assert client.catalog(cached) == pulled
    with pytest.raises(CannotProceed, match="offline mode: its tag can be resolved only"):
        client.catalog(NAME)
    with pytest.raises(CannotProceed, match="offline mode: it is not in the cache"):
        client.bundle(other)
    assert client.check([cached])[cached].exists is None
    assert lookups == []


def test_threads_share_one_download(image_registry):
    name = image_registry.add_bundle(NAME, [{}])
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(RegistryClient().bundle, [name] * 6))) == 1
    assert sum("/blobs/" in request.path for request in image_registry.requests) == 1


@pytest.mark.parametrize(
    ("platforms", "chosen"),
    [(["linux/arm64", "windows/amd64", "linux/amd64"], 2), (["unknown/unknown", "linux/s390x"], 1)],
)
def test_an_index_gives_its_best_linux_image(image_registry, platforms, chosen):
    images = {platform: catalog_image([platform]) for platform in platforms}
    for built in images.values():
        image_registry.add(NAME, *built)
    name = image_registry.add(NAME, *index({platform: built[0] for platform, built in images.items()}))
    pulled = RegistryClient().catalog(NAME)
    assert name.endswith(pulled.digest)
    assert json.loads(files(pulled.folder)["catalog.json"]) == platforms[chosen]


@pytest.mark.parametrize(
    ("labels", "message"),
    [({DATABASE_LABEL: "/db"}, "SQLite"), (None, "has no label"), ({CONFIGS_LABEL: "/none"}, "no files in /none")],
)
def test_an_image_without_a_file_based_catalog_is_refused(image_registry, labels, message):
    image_registry.add(NAME, *image([layer({"db": b""})], labels))
    with pytest.raises(CannotProceed, match=f"{NAME}.*{message}"):
        RegistryClient().catalog(NAME)


def test_a_pull_moves_on_from_a_mirror_with_the_wrong_content(image_registry):
    name = image_registry.add_catalog(NAME, ["right"])
    image_registry.add_catalog(name.replace("registry.", "mirror."), ["wrong"])
    client = RegistryClient(mirrors=[MirrorRule("registry.example", ("mirror.example",))])
    assert files(client.catalog(name).folder) == {"catalog.json": b'"right"'}
    assert "mirror.example" in image_registry.requests[0].path


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda blob: blob[::-1], "does not match its digest"), (lambda blob: blob + b"x", "larger than the limit")],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_changed_blob_is_refused_and_not_cached(image_registry, position, change, message):
    manifest, blobs = catalog_image([{}])
    name = image_registry.add(NAME, manifest, blobs)
    image_registry.blobs[digest(blobs[position])] = change(blobs[position])
    with pytest.raises(CannotProceed, match=message):
        RegistryClient().catalog(name)
    with pytest.raises(CannotProceed, match="not in the cache"):
        RegistryClient(offline=True).catalog(name)


def test_a_broken_download_is_an_error(image_registry):
    image_registry.add_bundle(NAME, [{}])
    image_registry.intercept = lambda request: "/blobs/" in request.path and (200, {"Content-Length": "9"}, b"x")
    with pytest.raises(CannotProceed, match="was lost or timed out"):
        RegistryClient().bundle(NAME)


@pytest.mark.parametrize(
    ("upper", "left"),
    [
        ({"configs/a/.wh.1": b""}, {"a/2", "b"}),
        ({"configs/.wh.a": b""}, {"b"}),
        ({"configs/a/3": b"", "configs/a/.wh..wh..opq": b""}, {"a/3", "b"}),
        ({"configs/c": b"", ".wh.configs": b""}, {"c"}),
        ({"./configs/a": b"", "/configs/b/1": b""}, {"a", "b/1"}),
        ({"configs/a": {"type": tarfile.DIRTYPE}, "etc/.wh.b": b""}, {"a/1", "a/2", "b"}),
        ({"configs/c": {"type": tarfile.LNKTYPE, "linkname": "configs/b"}}, {"a/1", "a/2", "b", "c"}),
        ({"dev/null": {"type": tarfile.CHRTYPE}, "bin": {"type": tarfile.SYMTYPE}}, {"a/1", "a/2", "b"}),
        (layer({"configs/plain": b""}, compress=False), {"a/1", "a/2", "b", "plain"}),
        (layer({}), {"a/1", "a/2", "b"}),
    ],
    ids=range(10),
)
def test_a_layer_changes_those_below_it(image_registry, upper, left):
    assert set(pull(image_registry, {"configs/a/1": b"", "configs/a/2": b"", "configs/b": b""}, upper)) == left


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"configs/../../escaped": b""}, "unsafe path"),
        ({"configs/a": {"type": tarfile.SYMTYPE, "linkname": ".."}, "configs/a/escaped": b""}, "link or a special"),
        ({"configs/a": {"type": tarfile.LNKTYPE, "linkname": "/elsewhere"}}, "link or a special"),
        ({"configs/a": {"type": tarfile.FIFOTYPE}}, "link or a special"),
        ({"configs/a/b": b"", "configs/a": b""}, "two entries"),
        ({"configs/" + "a/" * 40 + "b": b""}, "nested deeper"),
        ({"configs/a": {"pax_headers": {"comment": "x" * 2**21}}}, "tar header is larger"),
        (layer({"configs/a": b""}, compress=False)[:512] + b"x" * 1024, "not a valid tar"),
        (layer({"configs/a": b"x" * 9000}, compress=False)[:2000], "not a valid tar"),
        (layer({"configs/a": b"x"})[:30], "not a valid tar"),
        (b"\x28\xb5\x2f\xfd", "zstd"),
    ],
    ids=range(11),
)
def test_an_unsafe_or_damaged_layer_is_refused(image_registry, bad, message):
    with pytest.raises(CannotProceed, match=message):
        pull(image_registry, bad)


@pytest.mark.parametrize(
    "limit",
    ["MANIFEST_BYTES", "LAYERS", "DOWNLOAD_BYTES", "EXPANDED_BYTES", "TAR_MEMBERS", "CATALOG_BYTES", "FILES"],
)
def test_each_limit_is_enforced(image_registry, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(CannotProceed, match="the limit of 1 "):
        pull(image_registry, {"configs/a": b"a"}, {"configs/b": b"b"})
