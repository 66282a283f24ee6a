import pytest

from console.mirror.filtering import PackageFilter, VersionBounds, filtered
from console.mirror.image_set import NeededEntry, smallest_image_set
from console.model.errors import CannotProceed
from console.olm.validity import faults_of
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import content

LINE = [entry("1.0.0"), entry("1.1.0", "1.0.0"), entry("1.2.0", "1.1.0"), entry("1.3.0", "1.2.0")]


def etcd(**channels):
    return content(package_blobs(channels)).packages["etcd"]


@pytest.mark.parametrize(
    ("entries", "bounds", "kept"),
    [
        (LINE, ("1.1.0", "1.2.0"), "1.1.0 1.2.0"),
        # A version outside the range stays where it joins two that are inside.
        ([entry("1.0.0"), entry("3.0.0", "1.0.0"), entry("1.1.0", "3.0.0")], ("1.0.0", "1.1.0"), "1.0.0 3.0.0 1.1.0"),
        # A skipped version brings the entry that skips it.
        ([entry("1.0.0"), entry("1.1.0"), entry("2.0.0", "1.0.0", ["1.1.0"])], ("1.0.0", "1.1.0"), "1.0.0 1.1.0 2.0.0"),
        # A pre-release is outside a range that names none.
        ([entry("1.1.0-rc.1"), entry("1.1.0", "1.1.0-rc.1")], ("1.0.0", "1.1.0"), "1.1.0"),
    ],
)
def test_what_a_version_range_keeps(entries, bounds, kept):
    package = filtered(etcd(stable=entries), PackageFilter("stable", {"stable": VersionBounds(*bounds)}))
    assert " ".join(bundle.version for bundle in package.bundles.values()) == kept
    assert not list(faults_of(package))


def bounds_for(package, *versions, changed=lambda _: set()):
    needs = [NeededEntry("index", package, "stable", package.bundles[f"etcd.v{version}"]) for version in versions]
    return smallest_image_set(needs, changed).filters["index"]["etcd"].channels


def test_a_filter_is_widened_where_oc_mirror_would_leave_a_bundle_in_no_channel():
    package = etcd(stable=[entry("1.0.0"), entry("1.2.0", "1.0.0", ["1.1.0"])], fast=[entry("1.1.0")])
    assert bounds_for(package, "1.0.0", "1.2.0") == {"stable": ("1.0.0", "1.2.0"), "fast": ("1.1.0", "1.1.0")}


def test_a_filter_is_widened_until_the_routes_are_the_same():
    def changed(image_set):
        return set() if "etcd.v1.3.0" in image_set.catalogs["index"].packages["etcd"].bundles else {"etcd"}

    assert bounds_for(etcd(stable=LINE), "1.1.0", changed=changed) == {"stable": ("1.1.0", "1.3.0")}


def test_no_configuration_is_given_if_the_routes_always_differ():
    with pytest.raises(CannotProceed, match="routes of etcd"):
        bounds_for(etcd(stable=LINE), "1.1.0", changed=lambda _: {"etcd"})
