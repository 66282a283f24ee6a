"""The names, exit codes and JSON that scripts rely on."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from console.checks.registry import all_checks
from console.cli.options import Duration
from tests.builders import csv, deployment, subscription, with_uid
from tests.command import as_dump, run, run_json

HEALTHY = as_dump(subscription(), csv(), deployment(csv()))
BROKEN = as_dump(subscription(), csv(), deployment(with_uid(csv(), "old")))


@pytest.mark.parametrize(
    ("dump", "flags", "status"), [(HEALTHY, [], 0), (BROKEN, [], 1), (BROKEN, ["--fail-on", "never"], 0), ("{}", [], 2)]
)
def test_exit_status(dump, flags, status):
    assert run("check", "--from", "-", *flags, input=dump).exit_code == status


def test_source_options_work_before_and_after_the_command():
    assert run_json("--from", "-", "check", input=BROKEN) == run_json("check", "--from", "-", input=BROKEN)


def test_check_json_has_the_promised_fields():
    report = run_json("check", "--from", "-", input=BROKEN)
    (finding,) = report["findings"]
    assert report["schemaVersion"] == 1
    assert report["source"].keys() >= {"type", "name", "time"}
    assert finding.keys() >= {"id", "code", "severity", "state", "object", "message", "evidence", "related"}
    assert (finding["causedBy"], finding["remedies"], finding["state"]) == (None, ["repoint-owner"], "active")
    assert finding["object"].keys() == {"kind", "namespace", "name", "uid"}
    assert {"kind": "Pod", "namespace": None, "status": "not-collected"} in report["coverage"]


def test_a_findings_id_is_fixed_for_ever_and_outlives_a_re_creation():
    again = as_dump(csv(), deployment(with_uid(csv(), "old"), uid="another"))
    ids = {run_json("check", "--from", "-", input=dump)["findings"][0]["id"] for dump in (BROKEN, again)}
    assert ids == {"c84d2f95"}


def test_tree_json_gives_every_node_the_same_fields_and_a_stale_link_both_uids():
    (root,) = run_json("tree", "--from", "-", input=BROKEN)["roots"]
    workload = root["children"][0]["children"][0]
    assert (
        workload.keys() == root.keys() == {"kind", "namespace", "name", "uid", "status", "link", "findings", "children"}
    )
    assert root["children"][0]["link"] == {"via": "installedCSV", "match": "name"}
    live = csv()["metadata"]["uid"]
    assert workload["link"] == {"via": "ownerReference", "match": "stale", "expectedUid": live, "recordedUid": "old"}


def test_no_findings_is_not_called_healthy_when_kinds_were_not_read():
    assert "No findings in what was read." in run("check", "--from", "-", input=HEALTHY).stdout


@pytest.mark.parametrize("command", ["check", "tree"])
def test_markup_and_escapes_from_a_cluster_stay_text(command):
    name = "[bold]x[/]\x1b[2J"
    output = run(command, "--from", "-", input=as_dump(csv(name, replaces=name))).stdout
    assert r"[bold]x[/]\x1b[2J" in output
    assert "\x1b" not in output


def test_explain_covers_every_code():
    assert [each["code"] for each in run_json("explain")] == list(all_checks())
    for code, check in all_checks().items():
        assert check.fix.split()[0] in run("explain", code).stdout


def test_explain_suggests_a_near_code():
    result = run("explain", "stale-owner")
    assert (result.exit_code, "Did you mean stale-owner-uid?" in result.stderr) == (2, True)


def test_the_findings_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "findings.md"
    assert page.read_text(encoding="utf-8") == run("explain", "-o", "markdown").stdout


def test_version():
    assert re.fullmatch(r"olmconsole \d+\.\d+\.\d+\n", run("--version").stdout)


def test_two_sources_are_refused():
    assert run("check", "--demo", "--from", "-").exit_code == 2


@pytest.mark.parametrize(("text", "seconds"), [("0", 0), ("45", 45), ("1.5s", 1.5), ("1h30m", 5400), ("250ms", 0.25)])
def test_durations(text, seconds):
    assert Duration().convert(text, None, None) == seconds


@pytest.mark.parametrize("text", ["", "soon", "-5s", "1m30", "5 parsecs"])
def test_a_bad_duration_is_a_usage_error(text):
    assert run("check", "--demo", "--watch-for", text).exit_code == 2


@pytest.mark.parametrize(
    "arguments", [["--help"], ["check", "--from", "-"], ["check", "--scenario", "healthy"], ["explain"]]
)
def test_headless_commands_import_neither_textual_nor_kubernetes(arguments):
    program = (
        "import atexit, json, sys; from console.cli.main import main;"
        "atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", program, *arguments], input=HEALTHY, capture_output=True, text=True)
    assert done.returncode == 0
    assert {"textual", "kubernetes"}.isdisjoint(json.loads(done.stderr.splitlines()[-1]))
