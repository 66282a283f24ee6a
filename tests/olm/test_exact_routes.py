"""The route to one exact version: which hops it takes, where it pins, and which neighbours go with it."""

import pytest

from console.model import kinds
from console.model.kinds import Key
from console.olm.operator import RouteEnd
from console.olm.v0.exact_routes import route_to
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import NAMESPACE, Namespace, api, content, line, needs

SKIPPING = [
    entry("1.0.0"),
    entry("2.0.0", "1.0.0"),
    entry("3.0.0", "2.0.0"),
    entry("4.0.0", "3.0.0", skip_range="<4.0.0"),
]


def route(namespace, to, movable=()):
    key = Key(kinds.SUBSCRIPTION, NAMESPACE, "etcd")
    return route_to(namespace.state, namespace.content_of, key, f"etcd.v{to}", lambda key, _: key.name in movable)


def hops(found):
    return [(*(pick.bundle.name for pick in hop.picks), *["pinned"] * hop.pinned) for hop in found.hops]


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("1.0.0", []),
        ("3.0.0", [("etcd.v2.0.0", "pinned"), ("etcd.v3.0.0", "pinned")]),
        ("4.0.0", [("etcd.v4.0.0",)]),
    ],
)
def test_it_pins_only_where_olm_would_jump(to, expected):
    found = route(Namespace(one=content(package_blobs({"stable": SKIPPING}))).subscribe("etcd", "1.0.0"), to)
    assert (hops(found), found.end) == (expected, RouteEnd.PINNED)


@pytest.mark.parametrize(
    "entries",
    [
        [entry("2.0.0"), entry("3.0.0", "2.0.0", skip_range="<3.0.0")],
        [entry("1.0.0"), entry("2.0.0", "1.0.0"), entry("3.0.0", "1.0.0", skips=["2.0.0"])],
    ],
    ids=["no edge", "the author skips it"],
)
def test_it_needs_an_edge_that_olm_would_follow(entries):
    found = route(Namespace(one=content(package_blobs({"stable": entries}))).subscribe("etcd", "1.0.0"), "2.0.0")
    assert (found.hops, found.end) == ((), RouteEnd.STRANDED)


@pytest.mark.parametrize(
    ("required", "movable", "expected"),
    [
        (">=1.0.0", ["base"], [("etcd.v2.0.0",)]),
        (">=2.0.0", ["base"], [("etcd.v2.0.0", "base.v2.0.0")]),
        (">=2.0.0", [], []),
    ],
)
def test_a_neighbour_goes_along_only_if_it_is_needed_and_may(required, movable, expected):
    catalog = content(line("etcd", "1.0.0", "2.0.0", v2_0_0=needs("base", required)), line("base", "1.0.0", "2.0.0"))
    found = route(Namespace(one=catalog).subscribe("etcd", "1.0.0").subscribe("base", "1.0.0"), "2.0.0", movable)
    assert hops(found) == expected
    assert bool(expected) or "together with base.v2.0.0" in found.reason


def test_a_neighbours_new_dependency_stays_out_and_its_own_comes_along():
    catalog = content(
        line("etcd", "1.0.0", "2.0.0", v2_0_0=needs("ours", ">0.0.0")),
        line("other", "1.0.0", "2.0.0", v2_0_0=needs("theirs", ">0.0.0")),
        *(line(name, "1.0.0") for name in ("ours", "theirs")),
    )
    namespace = Namespace(one=catalog).subscribe("etcd", "1.0.0").subscribe("other", "1.0.0")
    assert hops(route(namespace, "2.0.0", ["other"])) == [("etcd.v2.0.0", "ours.v1.0.0")]


def test_an_api_that_moves_takes_its_old_owner_along():
    moved = {"olm.gvk": api("Backup")}
    catalog = content(line("etcd", "1.0.0", "2.0.0", v2_0_0=moved), line("other", "1.0.0", "2.0.0", v1_0_0=moved))
    namespace = Namespace(one=catalog).subscribe("etcd", "1.0.0").subscribe("other", "1.0.0")
    assert hops(route(namespace, "2.0.0", ["other"])) == [("etcd.v2.0.0", "other.v2.0.0")]


def test_an_unread_catalog_gives_no_route():
    assert route(Namespace(one=None).subscribe("etcd", "1.0.0"), "2.0.0").end is RouteEnd.UNKNOWN
