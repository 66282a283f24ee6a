import pytest

from console.olm.v0.resolver import Resolved, Unknown, Unresolvable
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import Namespace, api, content, line, needs

DB = line("db", "1.0.0", "2.0.0", v1_0_0={"olm.gvk": api("Db")}, v2_0_0={"olm.gvk": api("Db")})


def app(requirement):
    return line("app", "1.0.0", v1_0_0=requirement)


def constraint(**value):
    return {"olm.constraint": value}


def package(versions):
    return {"package": {"packageName": "db", "versionRange": versions}}


@pytest.mark.parametrize(
    ("requirement", "dependency"),
    [
        (needs("db", ">=1.0.0"), "db.v2.0.0"),
        (needs("db", "<2.0.0"), "db.v1.0.0"),
        ({"olm.gvk.required": api("Db")}, "db.v2.0.0"),
        (constraint(all={"constraints": [{"gvk": api("Db")}, package("1.0.0")]}), "db.v1.0.0"),
        (constraint(any={"constraints": [{"gvk": api("Other")}, package("1.0.0")]}), "db.v1.0.0"),
        (
            constraint(all={"constraints": [{"gvk": api("Db")}, {"not": {"constraints": [package("2.0.0")]}}]}),
            "db.v1.0.0",
        ),
    ],
)
def test_a_requirement_brings_the_bundle_nearest_the_head_that_meets_it(requirement, dependency):
    assert Namespace(community=content(app(requirement), DB)).subscribe("app").planned() == ["app.v1.0.0", dependency]


def test_what_is_installed_meets_a_requirement_first():
    namespace = Namespace(community=content(app(needs("db", ">=1.0.0")), DB)).subscribe("app").with_csv("db", "1.0.0")
    assert namespace.planned() == ["app.v1.0.0"]


def test_a_missing_dependency_alone_makes_no_plan():
    assert Namespace(community=content(app(needs("db", ">=1.0.0")), DB)).subscribe("app", "1.0.0").planned() == []


def test_a_dependency_comes_from_the_bundles_own_catalog_and_then_by_priority():
    wanting, others = (
        app(needs("db", ">=0.1.0")),
        {"a": content(line("db", "0.1.0")), "b": content(line("db", "0.2.0"))},
    )
    assert "db.v2.0.0" in Namespace({"b": 9}, own=content(wanting, DB), **others).subscribe("app").planned()
    assert "db.v0.2.0" in Namespace({"b": 9}, own=content(wanting), **others).subscribe("app").planned()
    assert "db.v0.1.0" in Namespace(own=content(wanting), **others).subscribe("app").planned()


def test_a_dependency_comes_from_the_default_channel_first():
    channels = {"stable": [entry("1.0.0", package="db")], "alpha": [entry("2.0.0", package="db")]}
    catalog = content(app(needs("db", ">=1.0.0")), package_blobs(channels, "db"))
    assert "db.v1.0.0" in Namespace(community=catalog).subscribe("app").planned()


def test_a_first_install_passes_over_a_head_whose_requirement_cannot_be_met():
    catalog = content(line("app", "1.0.0", "2.0.0", v2_0_0=needs("db", ">=1.0.0")))
    assert Namespace(community=catalog).subscribe("app").planned() == ["app.v1.0.0"]
    pinned = Namespace(community=catalog).subscribe("app", starting_csv="app.v2.0.0").resolve()
    assert pinned == Unresolvable("app.v2.0.0 requires package db >=1.0.0, but no catalog offers it.")


@pytest.mark.parametrize(
    ("fields", "what"),
    [
        ({"package": "db", "catalog": "other"}, "catalog"),
        ({"package": "cache"}, "package"),
        ({"package": "db", "channel": "fast"}, "channel"),
        ({"package": "db", "starting_csv": "db.v0.1.0"}, "startingCSV"),
    ],
)
def test_one_subscription_that_the_catalog_cannot_serve_fails_the_namespace(fields, what):
    namespace = Namespace(community=content(app({}), DB)).subscribe("app").subscribe(**fields)
    assert namespace.resolve().missing.what == what
    assert namespace.route("app").end == "fails"


def test_a_starting_csv_counts_only_until_something_is_installed():
    assert Namespace(community=content(DB)).subscribe("db", "1.0.0", starting_csv="db.v0.1.0").planned() == [
        "db.v2.0.0"
    ]


def test_a_namespace_has_one_provider_of_an_api_and_one_version_of_a_package():
    catalog = content(DB, line("fork", "1.0.0", v1_0_0={"olm.gvk": api("Db")}))
    assert "both provide Db" in Namespace(community=catalog).subscribe("db").subscribe("fork").resolve().reason
    assert (
        "both versions of package db"
        in Namespace(community=catalog).subscribe("db").with_csv("db", "1.0.0").resolve().reason
    )


def test_it_is_unknown_where_the_order_of_the_subscriptions_decides():
    rivals = [line(name, "1.0.0", "2.0.0", v2_0_0={"olm.gvk": api("Shared")}) for name in ("one", "two")]
    assert isinstance(Namespace(community=content(*rivals)).subscribe("one").subscribe("two").resolve(), Unknown)


def test_it_is_unknown_only_if_the_answer_depends_on_a_cel_rule():
    catalog = content(line("app", "1.0.0", "2.0.0", v1_0_0=constraint(cel={"rule": "true"})))
    assert isinstance(Namespace(community=catalog).subscribe("app", starting_csv="app.v1.0.0").resolve(), Unknown)
    assert Namespace(community=catalog).subscribe("app").planned() == ["app.v2.0.0"]


def test_it_is_unknown_only_if_the_answer_depends_on_a_catalog_that_was_not_read():
    wanting = app(needs("db", ">=1.0.0"))
    assert isinstance(Namespace(own=content(wanting, DB), other=None).subscribe("app").resolve(), Resolved)
    assert isinstance(Namespace(own=content(wanting), other=None).subscribe("app").resolve(), Unknown)


def test_a_requirement_that_olm_cannot_parse_fails_the_namespace():
    assert "invalid range" in Namespace(community=content(app(needs("db", "^1")), DB)).subscribe("app").resolve().reason


def test_a_failure_behind_many_free_choices_is_found_without_trying_them_all():
    free = [f"free{number}" for number in range(40)]
    namespace = Namespace(
        community=content(*(line(name, "1.0.0", "2.0.0") for name in free), app(needs("db", "1.0.0")))
    )
    for name in (*free, "app"):
        namespace.subscribe(name)
    assert isinstance(namespace.resolve(), Unresolvable)
