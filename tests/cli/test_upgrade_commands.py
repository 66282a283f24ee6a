"""`upgrade`, `approve` and `set` on the command line."""

import re
from functools import partial

import pytest

from console.demo import source
from tests.command import run, run_json

DEMO = ("--scenario", "upgrades")


@pytest.fixture(autouse=True)
def hurried_demo(monkeypatch):
    monkeypatch.setattr(source, "DemoSource", partial(source.DemoSource, realtime=False))


def test_each_hop_is_previewed_and_all_are_one_run():
    result = run("upgrade", "vault-operator", "--to", "1.10.0", "--yes", *DEMO)
    assert (result.exit_code, result.stdout.count("What changes"), "is at 1.10.0" in result.stdout) == (0, 2, True)
    assert [(entry["remedy"], entry["status"]) for entry in run_json("runs", "--demo")] == [("upgrade", "cured")]


def test_a_hop_fits_one_screen_and_verbose_has_the_rest():
    upgrade = ("upgrade", "vault-operator", "--to", "1.10.0", "--yes", *DEMO)
    brief, verbose = run(*upgrade).output, run(*upgrade, "-v").output
    assert [len(hop.splitlines()) <= 24 for hop in brief.split("\n\n")] == [True, True]
    assert "+ Permission: vault-operator, cluster-wide" in brief and "Waiting for OLM" in brief
    assert brief.count("Not checked: the same as for the previous hop.") == brief.count("(hop 2)") == 1
    for detail in ("operator:v1.9.0", "Checks that passed", "Before:", "├─ "):
        assert (detail in brief, detail in verbose) == (False, True)


def test_a_dry_run_is_a_review_on_a_terminal_and_a_script_elsewhere(monkeypatch):
    uninstall = ("uninstall", "vault-operator", "-n", "secrets", *DEMO)
    redirected = run(*uninstall, "--dry-run").stdout
    monkeypatch.setattr("console.cli.repairing.stdout_is_terminal", lambda: True)
    reviewed, script = run(*uninstall, "--dry-run").stdout, run(*uninstall, "--script").stdout
    assert "set -e" in redirected and "set -e" in script and "set -e" not in reviewed
    assert "What changes" in reviewed and "--script" in reviewed and run_json("runs", "--demo") == []


def test_the_next_hop_of_an_upgrade_can_be_printed_as_a_script():
    result = run("upgrade", "vault-operator", "--script", *DEMO)
    assert (result.exit_code, '"approved":true' in result.stdout, run_json("runs", "--demo")) == (0, True, [])


def test_a_dry_run_towards_a_target_previews_the_first_hop():
    result = run("upgrade", "vault-operator", "--to", "1.10.0", "--dry-run", *DEMO)
    assert (result.exit_code, "→ 1.9.0" in result.stdout, run_json("runs", "--demo")) == (0, True, [])
    assert run("upgrade", "vault-operator", "--to", "7.0.0", "--dry-run", *DEMO).exit_code == 1


def test_approve_takes_exactly_the_plan_that_is_named():
    unknown = run("approve", "install-none", "-n", "secrets", "--yes", *DEMO)
    assert unknown.exit_code == 2
    plan = re.search(r"secrets/(install-\w+)", unknown.stderr)[1]
    assert run("approve", plan, "-n", "secrets", "--dry-run", *DEMO).exit_code == 0
    result = run("approve", plan, "-n", "secrets", "--yes", *DEMO)
    assert (result.exit_code, "vault-operator.v1.9.0 has been healthy for 30s" in result.stdout) == (0, True)


def test_set_prints_its_commands_and_succeeds_where_nothing_is_to_do():
    script = run("set", "vault-operator", "--approval", "automatic", "--dry-run", *DEMO)
    assert (script.exit_code, '{"spec":{"installPlanApproval":"Automatic"}}' in script.stdout) == (0, True)
    same = run("set", "vault-operator", "--approval", "Manual", *DEMO)
    assert (same.exit_code, "already" in same.stdout) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("upgrade", "vault-operator"), "needs --yes"),
        (("upgrade", "vault-operator", "-o", "json"), "add --dry-run"),
        (("set", "vault-operator"), "Give --channel"),
        (("set", "vault-operator", "--source", "community"), "NAMESPACE/NAME"),
    ],
)
def test_bad_usage_writes_nothing(arguments, words):
    result = run(*arguments, *DEMO)
    assert (result.exit_code, words in result.stderr, run_json("runs", "--demo")) == (2, True, [])
