import random

import pytest

from console.olm.channels import ChannelEntry, Edges
from console.olm.operator import RouteEnd
from console.olm.v0.routes import route_alone
from console.olm.versions import in_range
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import Namespace, content, line, needs, versions

CHAIN = [entry("1.0.0"), entry("1.1.0", "1.0.0"), entry("1.2.0", "1.1.0")]


def route_in(channels, installed, channel="stable", properties=None):
    namespace = Namespace(community=content(package_blobs(channels, properties=properties)))
    return namespace.subscribe("etcd", installed, channel).route("etcd")


@pytest.mark.parametrize(
    ("entries", "installed", "hops", "end"),
    [
        (CHAIN, "1.0.0", ["1.1.0", "1.2.0"], "head"),
        (CHAIN, "1.2.0", [], "head"),
        (CHAIN, "0.9.0", [], "stranded"),
        (CHAIN, "3.0.0", [], "ahead"),
        (CHAIN[1:], "1.0.0", ["1.1.0", "1.2.0"], "head"),
        ([*CHAIN, entry("2.0.0", "1.2.0", skip_range=">=1.1.0 <2.0.0")], "1.0.0", ["1.1.0", "2.0.0"], "head"),
        ([*CHAIN, entry("2.0.0", "1.2.0", skip_range="<=2.0.0")], "2.0.0", [], "head"),
        ([*CHAIN, entry("1.3.0", "1.1.0", ["1.2.0"])], "1.0.0", ["1.1.0", "1.3.0"], "head"),
        ([*CHAIN, entry("1.3.0", "1.1.0", ["1.2.0"])], "1.2.0", ["1.3.0"], "head"),
        # An entry that is skipped is never installed, even where it is the only successor.
        ([*CHAIN, entry("1.3.0", "1.2.0", ["1.1.0"])], "1.0.0", [], "stranded"),
        # The edges decide, and not the numbers.
        ([*CHAIN, entry("0.1.0", "1.2.0")], "1.1.0", ["1.2.0", "0.1.0"], "head"),
        ([entry("1.0.0", skip_range=">1.0.0"), CHAIN[1]], "1.0.0", ["1.1.0", "1.0.0"], "fails"),
    ],
)
def test_the_successor_nearest_the_head_is_taken(entries, installed, hops, end):
    route = route_in({"stable": entries}, installed)
    assert (versions(route), route.end) == (hops, end)


def test_a_withdrawn_bundle_is_never_installed():
    route = route_in({"stable": CHAIN}, "1.0.0", properties={"1.2.0": {"olm.deprecated": {}}})
    assert (versions(route), route.end) == (["1.1.0"], RouteEnd.STRANDED)


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        ([entry("1.0.0"), entry("2.0.0", skip_range="<2.0.0")], "several heads"),
        ([entry("1.0.0", "2.0.0"), entry("2.0.0", "1.0.0")], "no head"),
        ([entry("1.0.0", "2.0.0"), entry("2.0.0", "1.0.0"), entry("3.0.0", "2.0.0")], "a cycle"),
    ],
)
def test_a_channel_that_olm_cannot_order(entries, problem):
    route = route_in({"stable": entries}, "1.0.0")
    assert route.end is RouteEnd.FAILS and problem in route.reason


def test_with_no_channel_the_default_comes_first():
    channels = {"stable": CHAIN[2:], "alpha": [*CHAIN[:2], entry("9.0.0", "1.1.0")]}
    assert versions(route_in(channels, "1.0.0", channel="")) == ["1.1.0", "1.2.0"]


def with_database(database, app_needs):
    app = line("app", "1.0.0", "2.0.0", v1_0_0=needs("db", app_needs[0]), v2_0_0=needs("db", app_needs[1]))
    return Namespace(community=content(app, line("db", *database))).subscribe("app", "1.0.0").subscribe("db", "1.0.0")


def test_it_says_which_dependency_holds_an_upgrade_back():
    route = with_database(["1.0.0"], (">=1.0.0", ">=2.0.0")).route("app")
    assert (route.hops, route.end) == ((), RouteEnd.HELD)
    assert "app.v2.0.0 requires package db >=2.0.0, but no catalog offers it" in route.reason


def test_it_says_which_dependent_holds_an_upgrade_back():
    namespace = with_database(["1.0.0", "1.5.0", "2.0.0"], ("<2.0.0", "<2.0.0"))
    route = namespace.route("db")
    assert (versions(route), route.end) == (["1.5.0"], RouteEnd.HELD)
    assert "app.v2.0.0 requires package db <2.0.0, but db.v2.0.0 does not meet that requirement" in route.reason
    assert namespace.route("app").end is RouteEnd.HEAD


def test_an_upgrade_waits_until_its_dependency_has_caught_up():
    namespace = with_database(["1.0.0", "1.5.0", "2.0.0"], (">=1.0.0", ">=2.0.0"))
    (hop,) = namespace.route("app").hops
    assert [pick.bundle.name for pick in hop.after] == ["db.v1.5.0"]
    assert [pick.bundle.name for pick in hop.companions] == ["db.v2.0.0"]
    alone = route_alone(namespace.state, namespace.content_of, namespace.state.operators[0].key)
    assert (alone.hops, alone.end) == ((), RouteEnd.HELD)


def test_alone_it_leaves_an_unrelated_neighbour_behind_and_brings_its_own_dependency_once():
    app = line("app", "1.0.0", "2.0.0", "3.0.0", v2_0_0=needs("db", ">=1.0.0"), v3_0_0=needs("db", ">=1.0.0"))
    namespace = Namespace(community=content(app, line("db", "1.0.0"), line("other", "1.0.0", "2.0.0")))
    state = namespace.subscribe("app", "1.0.0").subscribe("other", "1.0.0").state
    route = route_alone(state, namespace.content_of, state.operators[0].key)
    assert [[pick.bundle.name for pick in hop.companions] for hop in route.hops] == [["db.v1.0.0"], []]


def test_a_plan_that_waits_is_the_first_hop_even_if_the_catalog_has_moved_on():
    entries = [*CHAIN, entry("2.0.0", "1.2.0", skip_range="<2.0.0")]
    namespace = Namespace(community=content(package_blobs({"stable": entries}))).subscribe("etcd", "1.0.0")
    key = namespace.state.operators[0].key
    assert versions(route_alone(namespace.state, namespace.content_of, key, "etcd.v1.1.0")) == ["1.1.0", "2.0.0"]
    assert route_alone(namespace.state, namespace.content_of, key, "etcd.v7.0.0").end is RouteEnd.UNKNOWN


def test_the_index_of_edges_finds_what_a_scan_finds():
    draw = random.Random(1)
    signs = (">=1.{}.0 <1.{}.0", ">1.{}.0 <=1.{}.0", "<1.{}.0 || 1.{}.x", "1.{}.0 || >1.{}.0", "!1.{}.0 <1.{}.0")
    entries = [
        ChannelEntry(f"v{n}", f"v{draw.randrange(90)}", (), draw.choice(signs).format(*draw.sample(range(90), 2)))
        for n in range(90)
    ]
    edges = Edges(entries)
    for n in range(90):
        scanned = [found for found in entries if found.replaces == f"v{n}" or in_range(f"1.{n}.0", found.skip_range)]
        assert edges.successors(f"v{n}", f"1.{n}.0") == scanned


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        (">=1.0.0 <1.2.0", "1.2.0-rc.1", "1.2.0"),
        (">= 4.1.0-0 < 4.2.0", "4.1.0-202101", "4.0.9"),
        (">1.0.0-rc.2", "1.0.0-rc.10", "1.0.0-rc.1"),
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
