import csv as csv_module
import json

import pytest

from console.model import kinds
from tests.builders import csv, obj, subscription
from tests.catalog_files import entry, package_blobs, rendered
from tests.command import as_dump, run
from tests.files import saved

CHAIN = [entry("1.0.0"), entry("1.1.0", "1.0.0"), entry("1.2.0", "1.1.0")]
SKIPPING = [entry("2.0.0", skip_range=">=1.0.0 <2.0.0")]
OPENSHIFT = obj(kinds.CLUSTER_VERSION, "version", status={"desired": {"version": "4.16.3"}})


def installed(most=None):
    document = csv(spec={"version": "1.0.0"})
    if most:
        properties = {"properties": [{"type": "olm.maxOpenShiftVersion", "value": most}]}
        document["metadata"].setdefault("annotations", {})["operatorframework.io/properties"] = json.dumps(properties)
    return subscription(), document


def limits(*versions):
    return {version: {"olm.maxOpenShiftVersion": "4.16"} for version in versions}


@pytest.fixture
def listed(tmp_path):
    def list_against(blobs, documents, output="json", name=""):
        path = saved(tmp_path / "index.json", rendered(blobs))
        return run("list", "--from", "-", "--catalog", f"{name}{path}", "-o", output, input=as_dump(*documents))

    return list_against


def only_check(result):
    (operator,) = json.loads(result.stdout)["operators"]
    return operator["catalogCheck"]


@pytest.mark.parametrize(
    ("channels", "outcome", "has_version", "path"),
    [
        ({"stable": CHAIN}, "upgrades", True, ["etcd.v1.1.0", "etcd.v1.2.0"]),
        ({"stable": CHAIN[:1]}, "at-head", True, []),
        ({"stable": SKIPPING}, "upgrades", False, ["etcd.v2.0.0"]),
    ],
)
def test_an_operator_that_reaches_the_head(listed, channels, outcome, has_version, path):
    check = only_check(result := listed(package_blobs(channels), installed()))
    assert (result.exit_code, check["result"], check["hasVersion"], check["path"]) == (0, outcome, has_version, path)


@pytest.mark.parametrize(
    ("channels", "package", "reason"),
    [
        ({"stable": [entry("1.0.0", package="other")]}, "other", "Package etcd is not in the catalog."),
        (
            {"v2": SKIPPING},
            "etcd",
            "Channel stable is not in the catalog. It would reach the latest version in channel v2.",
        ),
        (
            {"stable": CHAIN[2:]},
            "etcd",
            "replaces or skips 1.0.0. The latest version in the channel is 1.2.0. No other channel",
        ),
        ({"stable": [entry("0.9.0")]}, "etcd", "the catalog is out of date"),
    ],
)
def test_a_stranded_operator_is_exit_1_in_every_format(listed, channels, package, reason):
    for output in ("text", "json", "csv"):
        result = listed(package_blobs(channels, package), installed(), output)
        assert (result.exit_code, reason in result.stdout, "stranded" in result.stdout) == (1, True, True)


@pytest.mark.parametrize(
    ("most", "properties", "blocks", "advice"),
    [
        ("4.16", limits("1.0.0"), True, "To stop blocking OpenShift 4.17, upgrade to 1.1.0 (1 hop)."),
        (
            "4.16",
            limits("1.1.0", "1.2.0"),
            True,
            "To stop blocking OpenShift 4.17, change to channel v2 and upgrade to 2.0.0 (1 hop).",
        ),
        (
            "4.16",
            limits("1.1.0", "1.2.0", "2.0.0"),
            True,
            "It blocks OpenShift 4.17, and so does every version that it can reach in this catalog.",
        ),
        (None, limits("1.2.0"), False, "1.2.0 would block the upgrade to OpenShift 4.17."),
        (None, {}, False, None),
        (
            "4.17",
            {},
            False,
            "It allows OpenShift up to 4.17, so it blocks the later upgrade to 4.18. "
            "To plan for that, run `olmconsole plan --openshift 4.18`.",
        ),
    ],
)
def test_what_it_takes_to_stop_blocking_openshift(listed, most, properties, blocks, advice):
    blobs = package_blobs({"stable": CHAIN, "v2": SKIPPING}, properties=properties)
    check = only_check(listed(blobs, (*installed(most), OPENSHIFT)))
    assert (check["blocksClusterUpgrade"], check["clusterUpgradeAdvice"]) == (blocks, advice)


def test_a_named_catalog_stands_only_for_its_own_operators(listed):
    certified = subscription("vault", installed="vault.v1.0.0", spec={"source": "certified"})
    for name, status in (("", 1), ("community=", 0), ("olm/community=", 0), ("mistyped=", 2)):
        assert listed(package_blobs({"stable": CHAIN}), (*installed(), certified), name=name).exit_code == status


def test_without_the_csv_a_skip_range_is_not_guessed_at(listed):
    result = listed(package_blobs({"stable": SKIPPING}), [subscription()])
    assert (result.exit_code, only_check(result)["result"]) == (2, "unknown")


def test_an_operator_that_is_not_installed_has_no_path(listed):
    check = only_check(listed(package_blobs({"stable": CHAIN}), [subscription(installed=None)]))
    assert (check["result"], check["head"], check["path"]) == ("installs", "1.2.0", [])


def test_a_cluster_extension(listed):
    spec = {"source": {"catalog": {"packageName": "etcd"}}, "namespace": "data"}
    status = {"install": {"bundle": {"name": "etcd.v1.0.0", "version": "1.0.0"}}}
    extension = obj(kinds.CLUSTER_EXTENSION, "etcd", spec=spec, status=status)
    result = listed(package_blobs({"stable": CHAIN, "v2": SKIPPING}), [extension], "csv")
    assert [row["catalogCheck.path"] for row in csv_module.DictReader(result.stdout.splitlines())] == ["etcd.v2.0.0"]
