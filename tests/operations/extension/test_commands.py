"""The commands, on a ClusterExtension."""

import json

import pytest
import yaml

from console.demo.scenarios.extensions import extension_manifest
from tests.command import run
from tests.operations.extension.extensions import KEDA, installed, record, resource, with_olm_v1

YES = ("--demo", "--yes", "--stable-for", "1s")


@pytest.fixture
def manifest(tmp_path):
    def write(version, package="keda", **catalog):
        document = extension_manifest(package, version)
        document["spec"]["source"]["catalog"] |= catalog
        (tmp_path / "operators.yaml").write_text(yaml.safe_dump(document))
        return str(tmp_path / "operators.yaml")

    return write


def planned(path):
    result = run("plan", "--demo", "-f", path, "-o", "json")
    (operator,) = json.loads(result.stdout)["operators"]
    return operator["action"], len(operator["hops"])


@pytest.mark.parametrize("name", ["keda", "clusterextension/keda"])
def test_a_dry_run_previews_every_hop(one_demo, name):
    installed(one_demo, "2.13.0")

    result = run("upgrade", name, "--demo", "--to", "2.16.0", "--dry-run", "-o", "json")

    hops = json.loads(result.stdout)["hops"]
    assert result.exit_code == 1 and [hop["to"]["version"] for hop in hops] == ["2.14.0", "2.15.0", "2.16.0"]
    assert [blocker["kind"] for hop in hops for blocker in hop["blockers"]] == ["crd-preflight"]
    assert any("spec.fallback" in change["text"] for change in hops[0]["changes"])


def test_rollback_and_uninstall_need_no_namespace(one_demo):
    installed(one_demo, "2.15.0")
    assert run("rollback", "keda", "--demo", "--yes").exit_code == 0
    assert record(one_demo).installed_version == "2.14.0"
    assert run("uninstall", "keda", "--demo", "--yes").exit_code == 0
    assert record(one_demo) is None


def test_the_script_restores_the_preflight(one_demo):
    installed(one_demo, "2.15.0")
    script = run("upgrade", "keda", "--demo", "--skip-crd-preflight", "--script").stdout
    assert (
        script.index('"enforcement":"None"')
        < script.index("status.install.bundle.version")
        < script.index('"install":null')
    )


def test_a_lock_plans_no_change(one_demo, tmp_path):
    installed(one_demo, "2.14.0")
    (tmp_path / "lock.yaml").write_text(run("lock", "--demo").stdout)
    assert planned(str(tmp_path / "lock.yaml")) == ("none", 0)
    assert "version: '2.16.0'" in run("lock", "--demo", "--latest").stdout


def test_apply_creates_upgrades_and_rolls_back(one_demo, manifest):
    with_olm_v1(one_demo)
    for version, action, hops in (("2.13.0", "install", 1), ("2.15.0", "upgrade", 2), ("2.14.0", "rollback", 0)):
        assert planned(manifest(version)) == (action, hops)
        result = run("apply", "-f", manifest(version), "--allow-rollback", *YES)
        assert result.exit_code == 0, result.output
        assert record(one_demo).installed_version == version and planned(manifest(version)) == ("none", 0)


def test_apply_reaches_a_range_by_pins_and_then_sets_the_range(one_demo, manifest):
    installed(one_demo, "2.13.0")
    path = manifest(">=2.15.0 <2.16.0", channels=["stable"])

    result = run("apply", "-f", path, *YES)

    assert result.exit_code == 0, result.output
    extension = record(one_demo)
    assert (extension.installed_version, extension.version_range, extension.channels) == (
        "2.15.0",
        ">=2.15.0 <2.16.0",
        ("stable",),
    )


def test_a_plan_is_blocked_by_the_preflight_and_by_a_rollback_that_prunes(one_demo, manifest):
    installed(one_demo, "2.14.0")
    resource(one_demo, fallback="2")
    assert planned(manifest("2.16.0"))[0] == planned(manifest("2.13.0"))[0] == "blocked"


def test_a_misspelt_version_is_refused(one_demo, manifest):
    result = run("plan", "--demo", "-f", manifest("", verison="2.14.0"))
    assert result.exit_code == 2 and "Did you mean version?" in result.stderr


def test_upgrade_all_takes_an_extension_to_its_head(one_demo):
    key = installed(one_demo, "0.13.0", "external-dns")
    result = run("upgrade", "--all", *YES)
    assert result.exit_code == 0, result.output
    assert record(one_demo, key).installed_version == "0.16.0" and record(one_demo, KEDA) is None
