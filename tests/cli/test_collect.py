"""The documented ways to collect a cluster hold everything that the checks need."""

import re
import subprocess
from pathlib import Path

from console.checks.registry import all_checks
from console.model import kinds
from console.model.kinds import KINDS
from tests import builders as b
from tests.command import as_dump, run, run_json
from tests.sources.live.documents import reading

NEEDED = {kind for check in all_checks().values() for kind in check.needs}
DOCS = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text()


def coverage(report):
    return {(entry["kind"], entry["namespace"]): entry["status"] for entry in report["coverage"]}


def test_the_documented_kubectl_loop_asks_for_every_kind_that_a_check_needs(tmp_path):
    (loop,) = re.findall(r"^for kind in .*?done", DOCS, re.MULTILINE | re.DOTALL)
    script = f'kubectl() {{ echo "$2"; }}\n{loop}'
    asked = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True).stdout
    assert {KINDS[kind].resource for kind in NEEDED} - set(asked.split()) == set()


def test_a_dump_that_lacks_kinds_says_so_and_names_the_command():
    output = run("check", "--from", "-", input=as_dump(b.subscription(), b.csv(), b.operator_group())).stdout
    assert "No findings in what was read." in output and "olmconsole collect FILE" in output


def test_no_check_is_limited_on_a_collected_cluster_that_lacks_some_kinds(clean_apiserver, tmp_path):
    clean_apiserver.apply(b.subscription(), b.csv())
    path = tmp_path / "cluster.jsonl.gz"
    assert run("collect", path, "--kubeconfig", clean_apiserver.kubeconfig).exit_code == 0
    report = run_json("check", "--from", path)
    assert report["limitedChecks"] == [] and report["notices"] == []
    assert coverage(report)[kinds.CLUSTER_VERSION, None] == "not-installed"
    assert coverage(report)[kinds.JOB, b.HOME] == "complete"


def test_a_kind_that_is_forbidden_is_named_and_recorded(clean_apiserver, tmp_path):
    clean_apiserver.apply(b.subscription(), b.csv())
    kubeconfig = clean_apiserver.limited_user(reading(*set(KINDS) - {kinds.JOB}))
    result = run("collect", tmp_path / "cluster.jsonl", "--kubeconfig", kubeconfig)
    assert result.exit_code == 0 and "Job" in result.stderr
    limited = run_json("check", "--from", tmp_path / "cluster.jsonl")["limitedChecks"]
    assert limited and all(check["unread"] == [kinds.JOB] for check in limited)
