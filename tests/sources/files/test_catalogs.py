import base64
import gzip
import json

import pytest

from console.model.errors import CannotProceed
from console.olm.catalog import Lifecycle
from console.olm.channels import ChannelEntry
from console.sources.files import limits
from console.sources.files.catalogs import read_catalog
from tests.builders import subscription
from tests.catalog_files import entry, package_blobs, rendered
from tests.files import as_yaml, packed, saved

CHANNELS = {"4.10": [entry("1.0.0"), entry("2.0.0", "1.0.0", ["1.5.0"], "<2.0.0")]}
BLOBS = [
    *package_blobs(
        CHANNELS, properties={"2.0.0": {"olm.maxOpenShiftVersion": "4.10", "olm.bundle.object": {"data": "x"}}}
    ),
    {
        "schema": "olm.deprecations",
        "package": "etcd",
        "entries": [{"reference": {"schema": "olm.package"}, "message": "Gone.\n"}],
    },
    {"schema": "example.custom", "name": {"any": "shape"}, "entries": 3},
]
FORMS = {
    "opm's JSON": rendered(BLOBS),
    "JSON lines": rendered(BLOBS, None),
    "no indentation": rendered(BLOBS, 0),
    "one line": rendered(BLOBS, None).replace("\n", ""),
    "an array": json.dumps(BLOBS),
    "YAML": as_yaml(*BLOBS),
    "YAML with bare numbers": as_yaml(*BLOBS).replace("'4.10'", "4.10"),
    "a bare number": rendered(BLOBS).replace('"value": "4.10"', '"value": 4.10'),
    "from PowerShell": rendered(BLOBS).replace("\n", "\r\n").encode("utf-16"),
    "a bare number from PowerShell": rendered(BLOBS).replace('"value": "4.10"', '"value": 4.10').encode("utf-16"),
    "gzip": gzip.compress(rendered(BLOBS).encode()),
}


def assert_read(catalog):
    (package,) = catalog.packages.values()
    assert package.channels[package.default_channel][1] == ChannelEntry(
        "etcd.v2.0.0", "etcd.v1.0.0", ("etcd.v1.5.0",), "<2.0.0"
    )
    bundle = package.bundles["etcd.v2.0.0"]
    assert (package.default_channel, bundle.version, bundle.max_openshift_versions) == ("4.10", "2.0.0", ("4.10",))
    assert package.deprecation("olm.package") == "Gone."


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("chunk", [7, 2**20])
def test_every_form_gives_the_same_catalog(tmp_path, monkeypatch, content, chunk):
    monkeypatch.setattr(limits, "MIB", chunk)
    assert_read(read_catalog(str(saved(tmp_path / "index", content))))


@pytest.mark.parametrize("form", ["folder", "tar.gz", "zip"])
def test_a_folder_is_one_catalog_without_what_it_ignores(tmp_path, form):
    files = {
        "configs/etcd/package.yaml": as_yaml(*BLOBS[:2]),
        "configs/etcd/bundles": rendered(BLOBS[2:]),
        "configs/etcd/objects/sub.yaml": as_yaml(subscription()),
        "configs/README.md": "Our operators.",
        "configs/etcd/.indexignore": "objects/\n",
    }
    catalog = read_catalog(str(packed(tmp_path, files, form)))
    assert_read(catalog)
    assert ["README.md was left out" in notice for notice in catalog.notices] == [True]


def changed(place, **fields):
    return rendered(blob | fields if at == place else blob for at, blob in enumerate(BLOBS))


BAD = {
    "no olm.package": "",
    "no `schema`": as_yaml(subscription()),
    "cut off at line": rendered(BLOBS)[:300],
    "cut off or damaged": gzip.compress(rendered(BLOBS).encode())[:-20],
    "not valid JSON at line 3": rendered(BLOBS).replace('"name"', "name", 1),
    "has no olm.bundle entry for etcd.v2.0.0": as_yaml(*BLOBS[:3]),
    "twice": rendered(BLOBS * 2),
    "lacks its name": rendered([{"schema": "olm.channel", "package": "etcd"}]),
    "not valid in a catalog": rendered([{"schema": "olm.bundle", "properties": "x"}]),
    "nested deeper": '{"schema": "a", "entries": ' + "[" * 100_000,
    "has no defaultChannel": changed(0, defaultChannel=None),
    "but no channel with that name": changed(0, defaultChannel="fast"),
    "several heads": changed(1, entries=[entry("1.0.0"), entry("2.0.0")]),
    "no head": changed(1, entries=[entry("1.0.0", "2.0.0"), entry("2.0.0", "1.0.0")]),
    "not in any channel": changed(1, entries=[entry("1.0.0")]),
    "invalid skipRange": changed(1, entries=[entry("1.0.0"), entry("2.0.0", "1.0.0", skip_range="<2.0")]),
    "lists etcd.v1.0.0 twice": changed(1, entries=[entry("1.0.0"), *CHANNELS["4.10"]]),
    "has no image": changed(2, image=""),
    "several bundles of version 2.0.0": changed(2, properties=BLOBS[3]["properties"]),
    "more than one olm.package": changed(2, properties=BLOBS[2]["properties"] * 2),
    "which it does not have": changed(
        4, entries=[{"reference": {"schema": "olm.channel", "name": "x"}, "message": "x"}]
    ),
    "no upgrade path to the channel's head": rendered(
        package_blobs({"a": [entry("1.0.0"), entry("2.0.0", "1.0.0"), entry("3.0.0", "2.0.0", ["2.0.0"])]})
    ),
    "SQLite": b"SQLite format 3\0",
}


@pytest.mark.parametrize(("cause", "content"), BAD.items(), ids=BAD)
def test_a_bad_catalog_is_refused_with_its_cause(tmp_path, cause, content):
    with pytest.raises(CannotProceed, match=cause):
        read_catalog(str(saved(tmp_path / "index", content)))


def test_one_broken_file_refuses_the_folder(tmp_path):
    with pytest.raises(CannotProceed, match=r"other\.json: its JSON is cut off"):
        read_catalog(str(packed(tmp_path, {"etcd.json": rendered(BLOBS), "other.json": '{"schema": '})))


def _encoded(kind, **rest):
    text = json.dumps({"apiVersion": "example.test/v1", "kind": kind, **rest}, separators=(",", ":"))
    return {"type": "olm.bundle.object", "value": {"data": base64.b64encode(text.encode()).decode()}}


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ([{"type": "olm.csv.metadata", "value": {"minKubeVersion": "1.30.0"}}], "1.30.0"),
        ([{"type": "olm.csv.metadata", "value": {"minKubeVersion": None}}], ""),
        ([{"type": "olm.csv.metadata", "value": ["not", "an", "object"]}], ""),
        (
            [
                _encoded("CustomResourceDefinition", spec={"description": "long " * 50}),
                _encoded("Other", spec={"minKubeVersion": "9.9.9"}),
                _encoded("ClusterServiceVersion", spec={"minKubeVersion": "1.29.0"}),
            ],
            "1.29.0",
        ),
    ],
)
def test_a_bundle_keeps_its_min_kube_version_and_images(tmp_path, properties, expected):
    *others, bundle = package_blobs({"stable": [entry("1.0.0")]})
    bundle["properties"] += properties
    bundle["relatedImages"] = [{"name": "", "image": "registry.example/etcd:1"}, "junk"]
    path = saved(tmp_path / "index.json", rendered([*others, bundle]))
    (read,) = read_catalog(str(path)).packages["etcd"].bundles.values()
    assert (read.min_kube_version, read.related_images) == (expected, ("registry.example/etcd:1",))


def test_support_dates_are_read_for_the_packages_that_the_catalog_has(tmp_path):
    phases = [{"name": "Full Support", "endDate": "2026-01-31"}, {"name": "Maintenance", "endDate": "2027-02-28"}]
    compatible = [{"name": "openshift", "versions": ["4.16"]}]
    versions = [{"name": "1.0", "phases": phases, "platformCompatibility": compatible}]
    schema = "io.openshift.operators.lifecycles.v1alpha1"
    lifecycles = [{"schema": schema, "package": name, "versions": versions} for name in ("etcd", "absent")]
    path = saved(tmp_path / "index.json", rendered([*lifecycles, *package_blobs({"stable": [entry("1.0.0")]})]))
    (package,) = read_catalog(str(path)).packages.values()
    assert package.lifecycles == {"1.0": Lifecycle("2027-02-28", ("4.16",))}
