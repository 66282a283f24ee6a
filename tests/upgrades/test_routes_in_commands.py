"""What `check`, `list`, `set`, `uninstall` and `search` say once they have a catalog's content."""

import json
from pathlib import Path

import pytest

from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import SettingsGoal, UninstallGoal
from console.operations.operations import Operations
from console.session.catalogs import GivenCatalog
from tests.builders import HOME, NOW, csv, namespace, obj, operator_group, subscription
from tests.catalog_files import entry, package_blobs, rendered
from tests.command import as_dump, run, run_json
from tests.files import saved
from tests.olm.catalogs import api, content, line, needs
from tests.preview.plans import openshift, session_on

SHARED = Path(__file__).parents[3] / "shared"


def installed(package, number, **properties):
    values = {"olm.package": {"packageName": package, "version": number}} | properties
    written = json.dumps({"properties": [{"type": type, "value": value} for type, value in values.items()]})
    name = f"{package}.v{number}"
    document = csv(name, annotations={"operatorframework.io/properties": written}, spec={"version": number})
    return [subscription(package, installed=name, spec={"name": package}), document]


def cluster(*operators):
    ready = {"connectionState": {"lastObservedState": "READY"}}
    catalog = obj(kinds.CATALOG_SOURCE, "community", "olm", spec={"sourceType": "grpc"}, status=ready)
    return [namespace(HOME), operator_group(targets=[HOME]), catalog, *(part for both in operators for part in both)]


APP = line("app", "1.0.0", "2.0.0", v2_0_0=needs("db", ">=2.0.0"))
SITUATIONS = {
    "held": ([*APP, *line("db", "1.0.0")], "app.v2.0.0 requires package db >=2.0.0"),
    "stranded": (
        [*line("app", "2.0.0"), *line("db", "1.0.0")],
        "No version that OLM can install replaces or skips 1.0.0",
    ),
    "head": ([*APP, *line("db", "1.0.0", "2.0.0")], ""),
}


@pytest.mark.parametrize(("end", "blobs", "cause"), [(end, *rest) for end, rest in SITUATIONS.items()], ids=SITUATIONS)
def test_check_says_at_once_why_an_operator_stays_behind(end, blobs, cause):
    session = session_on(cluster(installed("app", "1.0.0"), installed("db", "1.0.0")))
    session.given_catalogs = [GivenCatalog("", content(blobs))]
    found = [finding for finding in session.settled_snapshot(10).findings if finding.code == "upgrade-stranded"]
    assert session.source.time < NOW + 15
    assert [cause in finding.message for finding in found] == [True] * bool(cause)
    assert ["reinstall at that version" in finding.advice for finding in found] == [end == "stranded"] * bool(cause)


def test_list_gives_the_route_of_every_operator():
    rows = run_json("list", "--scenario", "approval-pending")["operators"]
    assert {row["routeEnd"] for row in rows} == {"head"}
    assert [row["route"][0].endswith(row["pending"]) for row in rows if row["route"]] == [True]
    assert all(row["path"] == row["route"] for row in rows)


def test_list_of_a_file_says_that_the_route_is_not_known():
    result = run("list", "--from", "-", "-o", "json", input=as_dump(*cluster(installed("app", "1.0.0"))))
    (row,) = json.loads(result.stdout)["operators"]
    assert (row["route"], row["path"], row["routeEnd"]) == (None, None, "unknown")


@pytest.mark.parametrize(("limit", "blocks"), [("4.x", True), ("4.17", False)])
def test_list_and_check_agree_on_a_limit_of_openshift(limit, blocks):
    dump = as_dump(*cluster(installed("app", "1.0.0", **{"olm.maxOpenShiftVersion": limit})), openshift("4.16.3"))
    (row,) = json.loads(run("list", "--from", "-", "-o", "json", input=dump).stdout)["operators"]
    assert (row["clusterUpgrade"] == "blocks 4.17") == blocks
    assert ("blocks-cluster-upgrade" in run("check", "--from", "-", input=dump).stdout) == blocks


def proposal_for(goal, documents, blobs=()):
    session = session_on(documents)
    session.given_catalogs = [GivenCatalog("", content(blobs))] if blobs else ()
    return Operations(session).propose_goal(goal)


def test_set_says_what_would_hold_the_upgrade_back_and_refuses_what_would_not_resolve():
    channels = {"stable": [entry("1.0.0", package="app")], "fast": [entry("2.0.0", "1.0.0", package="app")]}
    blobs = list(package_blobs(channels, "app", {"2.0.0": needs("db", ">=2.0.0")}))
    key, documents = Key(kinds.SUBSCRIPTION, HOME, "app"), cluster(installed("app", "1.0.0"))
    assert "requires package db >=2.0.0" in proposal_for(SettingsGoal(key, "fast"), documents, blobs).questions[0]
    assert "would fail to resolve" in proposal_for(SettingsGoal(key, "gone"), documents, blobs).refusal


@pytest.mark.parametrize(
    ("requirement", "refused"),
    [
        ({"olm.gvk.required": api("Db")}, True),
        ({"olm.constraint": {"any": {"constraints": [{"gvk": api("Db")}]}}}, True),
        ({"olm.constraint": {"cel": {"rule": "properties.exists(p, p.value.packageName == 'db')"}}}, True),
        (needs("db", ">=1.0.0"), True),
        ({"olm.gvk.required": api("Cache")}, False),
        (needs("cache", ">=1.0.0"), False),
    ],
)
def test_uninstall_sees_every_form_of_a_dependency(requirement, refused):
    documents = cluster(installed("app", "1.0.0", **requirement), installed("db", "1.0.0", **{"olm.gvk": api("Db")}))
    proposal = proposal_for(UninstallGoal(Key(kinds.SUBSCRIPTION, HOME, "db")), documents)
    assert ("app.v1.0.0 requires db" in proposal.refusal) == refused


def test_search_finds_a_package_by_its_name_or_its_api(tmp_path):
    path = saved(tmp_path / "index.json", rendered([*APP, *line("db", "1.0.0", v1_0_0={"olm.gvk": api("Store")})]))

    def found(*words):
        return run_json("search", *words, "--catalog", path)["packages"]

    assert [[package["name"] for package in found(*words)] for words in ([], ["APP"], ["store"], ["x-y"])] == [
        ["app", "db"], ["app"], ["db"], [],
    ]  # fmt: skip
    assert found("app")[0]["channels"] == [
        {"name": "stable", "head": "2.0.0", "versions": ["2.0.0", "1.0.0"], "deprecated": None}
    ]


def test_search_reads_the_clusters_catalogs_and_never_passes_over_one_in_silence():
    assert "olm/certified-operators" in run("search", "vault", "--demo").stdout
    result = run("search", "app", "--from", "-", input=as_dump(*cluster(installed("app", "1.0.0"))))
    assert (result.exit_code, "Could not read the contents" in result.stderr) == (2, True)


@pytest.mark.skipif(not (SHARED / "data/catalogs").is_dir(), reason="needs ../shared")
@pytest.mark.parametrize(
    ("dump", "catalog", "status", "words"),
    [
        ("v0", "good", 0, "upgrades"),
        ("v0", "no-default", 2, "would refuse all of it"),
        ("v0", "two-heads", 2, "would refuse all of it"),
        ("starting", "other-channel", 1, "startingCSV acorn.v0.9.0 is not in channel stable"),
        ("v1-pinned", "head-only", 1, "within its version range, 1.0.0"),
        ("v1", "v1-deprecated", 0, "so OLM stays at 1.1.0"),
    ],
)
def test_the_published_answers(dump, catalog, status, words):
    folder = SHARED / "data/catalogs"
    result = run("list", "--from", folder / f"cluster-{dump}.json", "--catalog", folder / f"{catalog}.json")
    assert (result.exit_code, words in result.output) == (status, True)


@pytest.mark.skipif(not (SHARED / "data/cases").is_dir(), reason="needs ../shared")
def test_a_dead_global_catalog_does_not_stop_a_dance_where_it_is_excluded():
    path = SHARED / "data/cases/exclude-global.yaml"
    (row,) = run_json("list", "--from", path)["operators"]
    assert run("dance", row["name"], "-n", row["namespace"], "--dry-run", "--from", path).exit_code == 0
