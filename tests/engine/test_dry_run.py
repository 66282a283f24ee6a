"""`--dry-run` writes nothing, and what it prints really does the repair."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from console.engine.shell import subshell
from console.model import kinds
from console.model.events import SourceInfo, Timing
from console.model.kinds import Key
from console.operations.goals import DanceGoal
from console.reports.script import script as script_of
from tests import builders as b
from tests.apiserver.programs import find_program
from tests.command import as_dump, run, run_json
from tests.files import saved
from tests.remedies.dancing import HOME, assert_working, install

_DUMPED = "sub,installplan,csv,og,catsrc,deploy,rs,pods,ns,roles,rolebindings,clusterroles,clusterrolebindings"


def shell(script, folder, **env):
    return subprocess.run(["sh"], input=script, cwd=folder, env=os.environ | env, capture_output=True, text=True)


def as_the_owner(script, server, folder):
    path = f"{Path(find_program('kubectl')).parent}{os.pathsep}{os.environ['PATH']}"
    return shell(script, folder, KUBECONFIG=str(server.kubeconfig), PATH=path, HOME=str(folder))


def test_it_sends_no_write(olm, proxy):
    subscription, csv = install(olm, "global")
    before = [olm.read(key, "metadata.uid") for key in (subscription, csv)]
    result = run("dance", subscription.name, "-n", HOME, "--dry-run", "--kubeconfig", proxy.kubeconfig)
    assert (result.exit_code, "kubectl" in result.stdout) == (0, True)
    assert [olm.read(key, "metadata.uid") for key in (subscription, csv)] == before  # A delete says so in its body.
    writes = [line for line in proxy.requests if not line.startswith(("GET", "DELETE")) and "reviews" not in line]
    assert [line for line in writes if "dryRun=All" not in line] == []
    assert run_json("runs", "list") == []


def test_a_dance_planned_from_a_dump_works_when_its_commands_are_run(olm, clean_apiserver, tmp_path):
    subscription, csv = install(olm, "global")
    spec, old = olm.fields(subscription).at("spec").raw, olm.read(csv, "metadata.uid")
    dump = clean_apiserver.kubectl("get", _DUMPED, "-A", "-o", "json")
    script = run("dance", subscription.name, "-n", HOME, "--dry-run", "--from", "-", input=dump).stdout

    ran = as_the_owner(script, clean_apiserver, tmp_path)

    assert ran.returncode == 0, ran.stderr
    assert olm.read(csv, "metadata.uid") != old
    assert_working(olm, subscription, csv, spec)
    again = as_the_owner(script, clean_apiserver, tmp_path)
    assert (again.returncode, "Changed since the plan was made" in again.stderr) == (1, True)


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize("code", ["copied-csv-adopted", "replaces-cycle", "csv-unreferenced", "condition-name-wrong"])
def test_the_commands_of_a_fix_cure_the_fault(olm, clean_apiserver, tmp_path, code):
    olm.run_scenario(code)
    where = ("--kubeconfig", clean_apiserver.kubeconfig)
    script = run(
        "fix", code, "--dry-run", "--watch-for", "40s" if code == "condition-name-wrong" else "6s", *where
    ).stdout
    assert "kubectl" in script

    ran = as_the_owner(script, clean_apiserver, tmp_path)

    assert ran.returncode == 0, ran.stderr
    findings = run_json("check", "--watch-for", "20s", *where)["findings"]
    assert code not in [each["code"] for each in findings if each["state"] == "active"]


def test_a_hostile_name_reaches_kubectl_as_one_word(tmp_path):
    name = "x'; touch owned; $(touch owned) `touch owned` \"y"
    cycle = b.csv(name, phase="Pending", replaces=name)
    script = run("fix", "replaces-cycle", "--dry-run", "--from", "-", input=as_dump(cycle, b.operator_group())).stdout
    uid = cycle["metadata"]["uid"]
    saved(tmp_path / "kubectl", f'#!/bin/sh\nprintf "%s\\n" "$@" >>words\nprintf %s {shlex.quote(uid)}\n').chmod(0o755)

    shell(script, tmp_path, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    assert not (tmp_path / "owned").exists()
    words = (tmp_path / "words").read_text().splitlines()
    assert "patch" in words
    assert any(word.endswith(name) for word in words)


def test_a_file_is_never_repaired():
    result = run("dance", "etcd", "-n", b.HOME, "--yes", "--from", "-", input=as_dump(b.subscription(), b.csv()))
    assert (result.exit_code, "--dry-run" in result.stderr) == (2, True)


def test_readonly_refuses_the_run_and_without_a_terminal_it_needs_yes(olm, clean_apiserver):
    subscription, csv = install(olm, "namespaced")
    uid = olm.read(csv, "metadata.uid")
    command = ("dance", subscription.name, "-n", HOME, "--kubeconfig", clean_apiserver.kubeconfig)
    readonly, unasked = run(*command, "--yes", "--readonly"), run(*command)
    assert (readonly.exit_code, "--readonly does not allow changes" in readonly.stdout) == (1, True)
    assert (unasked.exit_code, "needs --yes" in unasked.stderr) == (2, True)
    assert olm.read(csv, "metadata.uid") == uid
    assert olm.cluster.get(Key(kinds.LEASE, HOME, "olmconsole-repair")) is None


@pytest.mark.parametrize("config", [{}, {"env": [{"name": "API_KEY", "value": "hunter2"}]}])
def test_a_script_that_holds_a_subscriptions_config_says_so_first(repair, config):
    repair.admin.install("etcd", HOME, config=config)
    text = script_of(repair.repairs.propose_goal(DanceGoal(Key(kinds.SUBSCRIPTION, HOME, "etcd"))))
    assert ("hunter2" in text, "spec.config" in text.splitlines()[0]) == (bool(config), bool(config))


def test_a_script_acts_on_the_cluster_that_it_was_planned_from(tmp_path):
    source = SourceInfo("cluster", "prod eu", Timing.LIVE, flags=("--context 'prod eu'",))
    saved(tmp_path / "kubectl", '#!/bin/sh\nprintf "%s\\n" "$@"\n').chmod(0o755)
    ran = shell(subshell("kubectl get pods", source), tmp_path, PATH=f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert ran.stdout.splitlines() == ["--context", "prod eu", "get", "pods"]
