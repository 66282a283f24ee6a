import pytest

from console.analysis.upgrade_path import extension_path, upgrade_path
from console.model.version_ranges import in_range
from console.sources.files.catalogs import read_catalog
from tests.catalog_files import entry, package_blobs, rendered
from tests.files import saved


@pytest.fixture
def package(tmp_path):
    def read(channels, properties=None):
        path = saved(tmp_path / "index.json", rendered(package_blobs(channels, properties=properties)))
        return read_catalog(str(path)).packages["etcd"]

    return read


def versions(path):
    return [name.removeprefix("etcd.v") for name in path.hops]


CHAIN = [entry("1.0.0"), entry("1.1.0", "1.0.0"), entry("1.2.0", "1.1.0")]


@pytest.mark.parametrize(
    ("entries", "installed", "hops", "reaches"),
    [
        (CHAIN, "1.0.0", ["1.1.0", "1.2.0"], True),
        (CHAIN, "1.2.0", [], True),
        (CHAIN, "0.9.0", [], False),
        (CHAIN[1:], "1.0.0", ["1.1.0", "1.2.0"], True),
        ([*CHAIN, entry("2.0.0", "1.2.0", skip_range=">=1.1.0 <2.0.0")], "1.0.0", ["1.1.0", "2.0.0"], True),
        ([*CHAIN, entry("2.0.0", "1.2.0", skip_range="<=2.0.0")], "2.0.0", [], True),
        ([*CHAIN, entry("1.3.0", "1.1.0", ["1.2.0"])], "1.0.0", ["1.1.0", "1.3.0"], True),
        ([*CHAIN, entry("1.3.0", "1.1.0", ["1.2.0"])], "1.2.0", ["1.3.0"], True),
        # An entry that is skipped is never installed, even where it is the only successor.
        ([*CHAIN, entry("1.3.0", "1.2.0", ["1.1.0"])], "1.0.0", [], False),
    ],
)
def test_the_successor_nearest_the_head_is_taken(package, entries, installed, hops, reaches):
    path = upgrade_path(package({"stable": entries}), "stable", f"etcd.v{installed}", installed)
    assert (versions(path), path.reaches_head) == (hops, reaches)


def test_a_withdrawn_bundle_is_never_installed(package):
    path = upgrade_path(package({"stable": CHAIN}, {"1.2.0": {"olm.deprecated": {}}}), "stable", "etcd.v1.0.0", "1.0.0")
    assert (versions(path), path.reaches_head) == (["1.1.0"], False)


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        ([entry("1.0.0"), entry("2.0.0", skip_range="<2.0.0")], "several heads"),
        ([entry("1.0.0", "2.0.0"), entry("2.0.0", "1.0.0")], "no head"),
        ([entry("1.0.0", "2.0.0"), entry("2.0.0", "1.0.0"), entry("3.0.0", "2.0.0")], "a cycle"),
    ],
)
def test_a_channel_that_olm_cannot_order(package, entries, problem):
    assert problem in upgrade_path(package({"stable": entries}), "stable", "etcd.v1.0.0", "1.0.0").problem


def test_with_no_channel_the_default_comes_first(package):
    channels = {"stable": CHAIN[2:], "alpha": [*CHAIN[:2], entry("9.0.0", "1.1.0")]}
    assert versions(upgrade_path(package(channels), "", "etcd.v1.0.0", "1.0.0")) == ["1.1.0", "1.2.0"]
    assert versions(extension_path(package(channels), (), "etcd.v1.0.0", "1.0.0")) == ["1.1.0", "9.0.0"]


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        (">=1.0.0 <1.2.0", "1.2.0-rc.1", "1.2.0"),
        (">= 4.1.0-0 < 4.2.0", "4.1.0-202101", "4.0.9"),
        ("<1.0.0 || >2.0.0 !3.0.0", "2.0.1", "3.0.0"),
        (">=1.1.x <=1.2.x", "1.2.9", "1.3.0"),
        (">1.x", "2.0.0", "1.9.0"),
        ("1.2.x", "1.2.3+build", "1.3.0"),
    ],
)
def test_ranges(written, inside, outside):
    assert (in_range(inside, written), in_range(outside, written)) == (True, False)


@pytest.mark.parametrize("written", ["", ">=1.0 <2.0", ">=v1.0.0", "^1.0.0", ">=1.0.0, <2.0.0", "<2.0.0 || "])
def test_a_range_that_olm_cannot_parse_holds_nothing(written):
    assert not in_range("1.5.0", written)
