import json
import socket
import threading
from xml.etree import ElementTree

import pytest
import yaml

from console.cli.fleet import in_parallel
from console.model.errors import CannotProceed
from console.reports.results import ClusterResult
from tests.builders import csv
from tests.command import run
from tests.files import saved


def test_no_more_than_the_bound_run_at_once_and_the_order_is_kept():
    together, running, peak = threading.Barrier(3, timeout=20), set(), []

    def look(name, cleanup):
        running.add(name)
        together.wait()
        peak.append(len(running))
        together.wait()
        running.discard(name)
        return ClusterResult(name, f"snapshot {name}")

    names = list("abcdefghi")
    assert [each.snapshot for each in in_parallel(names, look, 3, 30)] == [f"snapshot {name}" for name in names]
    assert max(peak) == 3


def test_a_slow_dead_or_crashing_cluster_gives_up_its_turn():
    closed = threading.Event()

    def look(name, cleanup):
        if name == "slow":
            cleanup.callback(closed.set)
            closed.wait()
        if name == "fine":
            return ClusterResult(name, "snapshot")
        raise CannotProceed("Refused.") if name == "dead" else KeyError(name)

    slow, dead, crashing, fine = in_parallel(["slow", "dead", "crashing", "fine"], look, 1, 0.5)
    assert ("0.5s" in slow.error, dead.error, crashing.error) == (True, "Refused.", "KeyError('crashing')")
    assert (fine.snapshot, closed.wait(20)) == ("snapshot", True)


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "--all-contexts"),
        ("check", "--all-contexts", "--demo"),
        ("check", "--context", "a", "--context", "b", "--token", "meant-for-one"),
        ("tree", "--all-contexts"),
    ],
)
def test_what_makes_no_fleet_is_refused(arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")


@pytest.fixture
def fleet(clean_apiserver, tmp_path):
    """The real server, one that refuses, and one that never answers."""
    config = yaml.safe_load(clean_apiserver.kubeconfig.read_text())
    context = config["contexts"][0]["context"]
    config["contexts"] = [{"name": "real", "context": context}]
    with socket.socket() as dead, socket.create_server(("127.0.0.1", 0)) as mute:
        dead.bind(("127.0.0.1", 0))
        for name, port in (("dead", dead.getsockname()[1]), ("mute", mute.getsockname()[1])):
            config["clusters"].append({"name": name, "cluster": {"server": f"https://127.0.0.1:{port}"}})
            config["contexts"].append({"name": name, "context": context | {"cluster": name}})
        yield ("check", "--kubeconfig", saved(tmp_path / "fleet", yaml.safe_dump(config)))


def test_a_fleet_has_a_row_for_each_cluster(clean_apiserver, fleet):
    pair = (*fleet, "--context", "real", "--context", "dead")
    unread = run(*pair)
    assert (unread.exit_code, unread.stdout.splitlines()[-1]) == (
        2,
        "2 clusters: 0 with errors or warnings, 1 not read.",
    )
    clean_apiserver.apply(csv(replaces="etcd.v1.0.0"))
    result = run(*fleet, "--all-contexts", "--cluster-timeout", "10s", "--request-timeout", "2s", "-o", "json")
    dead, mute, real = json.loads(result.stdout)["clusters"]
    assert (result.exit_code, bool(dead["error"]), bool(mute["error"]), real["error"]) == (1, True, True, None)
    assert "replaces-cycle" in {finding["code"] for finding in real["findings"]}
    assert f"--kubeconfig {fleet[2]} --context real " in run(*pair).stdout
    assert "| dead | \\- | \\- | \\- | not read" in run(*pair, "-o", "markdown").stdout
    assert ElementTree.fromstring(run(*pair, "-o", "junit").stdout).get("errors") == "1"
    about_dead = [line for line in run(*pair, "-o", "prometheus").stdout.splitlines() if '"dead"' in line]
    assert about_dead == ['olmconsole_up{cluster="dead"} 0.0']
