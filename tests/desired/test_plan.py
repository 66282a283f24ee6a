"""`plan` and `lock` on a dump and a catalog, through the command line."""

import json

import pytest
import yaml

from console.model import kinds
from tests import builders as b
from tests.catalog_files import package_blobs, rendered
from tests.command import as_dump, run
from tests.desired.manifests import wanted, wanted_group
from tests.olm.catalogs import line, needs
from tests.olm.test_exact_routes import SKIPPING

CATALOG = [
    *package_blobs({"stable": SKIPPING, "old": SKIPPING[:1]}),
    *line("app", "1.0.0", "2.0.0", v2_0_0=needs("base", ">=2.0.0")),
    *line("base", "1.0.0", "2.0.0"),
]
SURROUNDINGS = [
    b.namespace(b.HOME),
    b.operator_group(),
    b.obj(kinds.CATALOG_SOURCE, "community", "olm", status={"connectionState": {"lastObservedState": "READY"}}),
]


def installed(package="etcd", version="1.0.0", namespace=b.HOME, approval="Manual", phase="Succeeded", **rest):
    name, spec = f"{package}.v{version}", {"installPlanApproval": approval} | rest.pop("spec", {})
    return [b.subscription(package, namespace, installed=name, spec=spec, **rest), b.csv(name, namespace, phase=phase)]


@pytest.fixture
def command(tmp_path):
    def command(name, cluster, *arguments, manifests=(), catalog=True, blobs=()):
        (tmp_path / "dump.json").write_text(as_dump(*SURROUNDINGS, *cluster))
        (tmp_path / "catalog.json").write_text(rendered([*CATALOG, *blobs]))
        given = ("--catalog", tmp_path / "catalog.json", "--offline") if catalog else ()
        text = manifests if isinstance(manifests, str) else yaml.safe_dump_all(manifests)
        files = ("-f", "-") if text else ()
        return run(name, "--from", tmp_path / "dump.json", *given, *files, *arguments, input=text)

    return command


def planned(command, cluster, *manifests, **options):
    result = command("plan", cluster, "-o", "json", manifests=manifests, **options)
    return result.exit_code, json.loads(result.stdout)["operators"]


@pytest.mark.parametrize(
    ("cluster", "manifest", "action", "hops"),
    [
        (installed(), wanted(version="1.0.0"), "none", []),
        (installed(), wanted(version="1.0.0", name="database"), "none", []),
        (installed(), wanted(version="3.0.0"), "upgrade", ["2.0.0", "3.0.0"]),
        (installed(), wanted(), "upgrade", ["4.0.0"]),
        (installed(spec={"channel": "old"}), wanted(version="2.0.0"), "upgrade", ["2.0.0"]),
        (installed("base"), wanted(version="2.0.0"), "install", ["2.0.0"]),
        (installed(version="3.0.0"), wanted(version="2.0.0"), "rollback", []),
        (installed(version="5.0.0"), wanted(), "none", []),
        (installed(), wanted(version="1.0.0", config={"env": [{"name": "A", "value": "1"}]}), "change", []),
        (installed(spec={"config": {"resources": {}}}), wanted(version="1.0.0", config={}), "none", []),
        (installed(approval="Automatic"), wanted(version="1.0.0"), "change", []),
        (installed(), wanted(version="2.0.0", installPlanApproval="Automatic"), "blocked", []),
        (installed(), wanted(version="2.0.0", channel="old"), "blocked", []),
        (installed(), wanted(channel="beta"), "blocked", []),
        (installed(), wanted("unheard-of"), "blocked", []),
        (installed(phase="Failed"), wanted(version="1.0.0"), "blocked", []),
        (installed(version="0.1.0", spec={"channel": "old"}), wanted(channel="old"), "blocked", []),
    ],
)
def test_each_operator_gets_its_action(command, cluster, manifest, action, hops):
    status, (operator,) = planned(command, cluster, manifest)
    assert (operator["action"], [hop["to"]["version"] for hop in operator["hops"]]) == (action, hops), operator
    assert status == (action == "blocked")
    assert command("plan", cluster, "--fail-on", "drift", manifests=[manifest]).exit_code == (action != "none")


def test_a_provider_goes_first_and_a_missing_one_is_a_new_dependency(command):
    _, both = planned(command, [*installed("app"), *installed("base")], wanted("app", "2.0.0"), wanted("base", "2.0.0"))
    _, (alone,) = planned(command, installed("app"), wanted("app", "2.0.0"))
    assert [(each["name"], each["newDependencies"]) for each in both] == [("base", []), ("app", [])]
    assert [each["csv"] for each in alone["newDependencies"]] == ["base.v2.0.0"]


@pytest.mark.parametrize(("annotations", "action"), [({}, "blocked"), ({"olm.generated-by": "install-1"}, "upgrade")])
def test_an_operator_outside_the_manifests_moves_only_if_olm_subscribed_to_it(command, annotations, action):
    cluster = [*installed("app"), *installed("base", annotations=annotations)]
    assert planned(command, cluster, wanted("app", "2.0.0"))[1][0]["action"] == action


def test_an_operatorgroup_with_other_targets_blocks(command):
    same, other = wanted_group(targetNamespaces=[]), wanted_group(targetNamespaces=["a"])
    assert [planned(command, installed(), group, wanted(version="1.0.0"))[0] for group in (same, other)] == [0, 1]


def test_an_unknown_version_is_an_error_with_its_line(command):
    result = command("plan", installed(), manifests=[wanted(startingCSV="2.0.0")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "(standard input):11: " in result.stderr
    assert "which is etcd.v2.0.0" in result.stderr


def test_without_a_catalog_the_hops_are_unknown_and_that_is_no_pass(command):
    status, (operator,) = planned(command, installed(), wanted(version="3.0.0"), catalog=False)
    assert (status, operator["action"], operator["hops"]) == (2, "upgrade", None)
    assert planned(command, installed(), wanted(version="1.0.0"), catalog=False)[0] == 0


def test_the_text_ends_with_the_totals_and_the_markdown_begins_with_a_table(command):
    cluster = [*installed(), *installed("base", namespace="other")]
    manifests = [wanted(version="3.0.0"), wanted("base", "1.0.0"), wanted("app", channel="x|y*", namespace="third")]
    text, markdown = (command("plan", cluster, "-o", form, manifests=manifests).stdout for form in ("text", "markdown"))
    assert text.splitlines()[-1] == "1 to install, 1 to upgrade (2 hops), 1 blocked"
    assert "left as they are: other/base 1.0.0" in text
    assert markdown.index("| Operator |") < markdown.index("<details>")
    assert "x|y*" not in markdown


def test_a_lock_is_clean_and_leaves_out_what_others_manage(command):
    labels = {"operators.coreos.com/etcd.operators": "", "team": "db"}
    config = {"env": [{"name": "TOKEN", "value": "yes"}]}
    ours = installed(approval="Automatic", labels=labels, spec={"config": config, "channel": "4.10"})
    managed = [*installed("base", annotations={"olm.generated-by": "p"}), *installed("app", owners=[ours[0]])]
    result = command("lock", [*managed, *ours], catalog=False)
    group, subscription = yaml.safe_load_all(result.stdout)
    expected = wanted(version="1.0.0", config=config, channel="4.10")
    assert (group, subscription) == (wanted_group(), b.merged(expected, {"metadata": {"labels": {"team": "db"}}}))
    assert "spec.config" in result.stdout.splitlines()[0]


@pytest.mark.parametrize(("arguments", "status"), [((), 0), (("--latest",), 1)])
def test_a_cluster_differs_from_its_lock_only_with_latest(command, arguments, status):
    cluster = [*installed(), *installed("base", namespace="other"), b.operator_group(namespace="other")]
    locked = command("lock", cluster, *arguments).stdout
    assert locked == command("lock", cluster[::-1], *arguments).stdout
    assert command("plan", cluster, "--fail-on", "drift", manifests=locked).exit_code == status


@pytest.mark.parametrize(("approval", "warned"), [("Automatic", True), ("Manual", False)])
def test_it_warns_that_a_new_manual_subscription_holds_its_neighbours(command, approval, warned):
    _, (operator,) = planned(command, installed("base", approval=approval), wanted(version="2.0.0"))
    assert any("upgrades of base" in warning for warning in operator["warnings"]) == warned


def wanted_extension(version):
    source = {"sourceType": "Catalog", "catalog": {"packageName": "base", "version": version}}
    document = {"apiVersion": "olm.operatorframework.io/v1", "kind": "ClusterExtension", "metadata": {"name": "base"}}
    return document | {"spec": {"namespace": "base", "source": source}}


@pytest.mark.parametrize(
    ("cluster", "manifest", "action", "hops"),
    [
        (installed()[:1], wanted(version="3.0.0"), "upgrade", 2),
        (installed(namespace="other")[1:], wanted(version="3.0.0"), "install", 1),
        (installed(), wanted_extension("2.0.0"), "install", 1),
    ],
)
def test_a_dump_that_may_be_incomplete_is_planned_with_a_warning(command, cluster, manifest, action, hops):
    status, (operator,) = planned(command, cluster, manifest)
    assert (status, operator["action"], len(operator["hops"])) == (0, action, hops)
    assert any("The plan assumes" in warning for warning in operator["warnings"])


def test_a_csv_without_its_subscription_is_neither_installed_again_nor_up_to_date(command):
    assert planned(command, installed()[1:], wanted(version="3.0.0"))[0] == 2
    assert command("upgrade", installed()[1:], "--all", "--dry-run").exit_code == 2


@pytest.mark.parametrize("manifest", [wanted("base", version="2.0.0"), wanted_extension("2.0.0")], ids=["v0", "v1"])
@pytest.mark.parametrize(
    ("deprecated", "expected"), [("2.0.0", ["Version 2.0.0 is deprecated: Unsafe."]), ("1.0.0", [])]
)
def test_a_deprecated_target_is_a_warning(command, manifest, deprecated, expected):
    notice = {"reference": {"schema": "olm.bundle", "name": f"base.v{deprecated}"}, "message": "Unsafe."}
    blob = {"schema": "olm.deprecations", "package": "base", "entries": [notice]}
    status, (operator,) = planned(command, installed(), manifest, blobs=[blob])
    assert (status, [warning for warning in operator["warnings"] if "deprecated" in warning]) == (0, expected)


def test_an_extensions_unknown_version_is_an_error_with_its_line(command):
    result = command("plan", installed(), manifests=[wanted_extension("7.0.0")])
    assert (result.exit_code, "(standard input):10: Package base has no version" in result.stderr) == (2, True)


def test_a_password_in_the_status_of_an_unchanged_operator_is_masked(command):
    subscription, csv = installed(phase="Installing")
    csv["status"]["message"] = "proxy http://me:hunter2@proxy.example.test refused"
    text = command("plan", [subscription, csv], manifests=[wanted(version="1.0.0")]).stdout
    assert ("proxy.example.test" in text, "hunter2" in text) == (True, False)


def test_a_lock_says_what_it_makes_manual_and_when_it_is_empty(command):
    cluster = [*installed(approval="Automatic"), *installed("base", namespace="other")]
    assert f"so that OLM keeps the version: {b.HOME}/etcd." in command("lock", cluster).stderr
    assert "No operator was found in namespace typo" in command("lock", cluster, "-n", "typo").stderr


def test_install_uses_the_catalog_that_a_dump_only_names(tmp_path):
    (catalog := tmp_path / "catalog.json").write_text(rendered(CATALOG))
    arguments = ("-n", b.HOME, "--dry-run", "--from", "-", "--catalog", catalog, "--offline")
    result = run("install", "base", *arguments, input=as_dump(*installed()))
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "1 to install")


def test_install_does_not_pass_over_another_channel(command):
    assert command("install", installed(), "etcd", "-n", b.HOME, "--dry-run").exit_code == 0
    assert command("install", installed(), "etcd", "-n", b.HOME, "--dry-run", "--channel", "old").exit_code == 1


def test_a_rollback_from_a_csv_that_was_not_read_is_not_called_blocked(command):
    status, (operator,) = planned(command, installed(version="3.0.0")[:1], wanted(version="2.0.0"))
    assert (status, operator["action"], "was not checked" in str(operator["warnings"])) == (0, "rollback", True)
