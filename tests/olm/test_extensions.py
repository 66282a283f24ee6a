from types import SimpleNamespace

import pytest

from console.model import kinds
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.catalog import VisibleCatalog
from console.olm.operator import ManagedOperator
from console.olm.v1.resolver import extension_route
from console.olm.v1.version_ranges import allows
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import content, line, needs, versions

ETCD = line("etcd", "1.0.0", "1.1.0", "1.2.0")


def route(*catalogs, installed="1.0.0", priorities=(0, 0), **fields):
    contents = {Key(kinds.CLUSTER_CATALOG, "", f"c{place}"): content(blobs) for place, blobs in enumerate(catalogs)}
    visible = [
        VisibleCatalog(key, SimpleNamespace(priority=rank)) for key, rank in zip(contents, priorities, strict=False)
    ]
    bundle = installed and Bundle(f"etcd.v{installed}", "etcd", installed)
    operator = ManagedOperator(Key(kinds.CLUSTER_EXTENSION, "", "etcd"), "etcd", installed=bundle, **fields)
    found = extension_route(operator, visible, lambda catalog: contents[catalog.key])
    return versions(found), found.end


def test_it_takes_the_highest_successor_in_any_of_its_channels():
    channels = {"stable": [entry("1.2.0", "1.1.0")], "alpha": [entry("1.1.0", "1.0.0"), entry("9.0.0", "1.1.0")]}
    assert route(package_blobs(channels)) == (["1.1.0", "9.0.0"], "head")
    assert route(package_blobs(channels), installed="1.1.0", channels=("stable",)) == (["1.2.0"], "head")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"version_range": "1.0.0"}, ([], "pinned")),
        ({"version_range": "1.1.0"}, (["1.1.0"], "pinned")),
        ({"version_range": "1.2.0"}, ([], "fails")),
        ({"version_range": "1.2.0", "self_certified": True}, (["1.2.0"], "head")),
        ({"version_range": "newest"}, ([], "unknown")),
        ({"installed": None}, (["1.2.0"], "head")),
        ({"installed": "0.5.0"}, ([], "fails")),
        ({"channels": ("fast",)}, ([], "fails")),
    ],
)
def test_the_version_range_and_the_edges_both_apply(fields, expected):
    assert route(ETCD, **fields) == expected


def test_it_stays_before_a_deprecated_version():
    reference = {"reference": {"schema": "olm.bundle", "name": "etcd.v1.2.0"}, "message": "It loses data."}
    deprecations = {"schema": "olm.deprecations", "package": "etcd", "entries": [reference]}
    assert route([*ETCD, deprecations]) == (["1.1.0"], "pinned")


def test_a_tie_between_catalogs_is_an_error_that_a_priority_settles():
    assert route(ETCD, ETCD) == ([], "fails")
    assert route(ETCD, ETCD, priorities=(0, 1)) == (["1.1.0", "1.2.0"], "head")


def test_it_refuses_a_bundle_with_a_dependency():
    assert route(line("etcd", "1.0.0", "1.1.0", v1_1_0=needs("db", "1.0.0"))) == ([], "fails")


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        ("1.2", "1.2.9", "1.3.0"),
        ("v1.x", "1.9.0", "2.0.0"),
        ("*", "3.0.0", "3.0.0-rc.1"),
        ("~1.2.3", "1.2.9", "1.3.0"),
        ("~1", "1.9.0", "2.0.0"),
        ("^1.2.3", "1.9.0", "2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        (">= 1.2, <2", "1.2.0", "2.0.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("<=1.2", "1.2.9", "1.3.0"),
        ("!=1.2.0", "1.2.1", "1.2.0"),
        ("1.0 - 1.4 || 3.0.0", "1.4.5", "2.0.0"),
        (">=1.0.0-0", "1.1.0-rc.1", "0.9.0"),
    ],
)
def test_version_ranges(written, inside, outside):
    assert (allows(written, inside), allows(written, outside)) == (True, False)
