"""When the job was not done, the exit status is 2 and the report says so, in every format."""

import json

import pytest

from console.cli.check import OUTPUTS
from console.session.session import Session
from tests.apiserver.proxy import refuse
from tests.builders import HOME, csv, subscription
from tests.command import as_dump, run


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_namespace_that_the_input_lacks(output):
    result = run("check", "--from", "-", "-n", f"{HOME}x", "-o", output, "--fail-on", "never", input=as_dump(csv()))
    assert result.exit_code == 2
    assert ("} 0.0" if output == "prometheus" else "contains nothing from the namespace") in result.stdout


@pytest.mark.parametrize("command", [("check",), ("tree",), ("fix", "replaces-cycle", "--dry-run")])
def test_a_namespace_that_does_not_exist(command):
    result = run(*command, "--scenario", "healthy", "-n", "operatorss")
    assert result.exit_code == 2
    assert "The namespace operatorss does not exist. Did you mean operators?" in result.stderr


def test_one_namespace_is_still_told_that_olm_is_down():
    findings = json.loads(run("check", "--scenario", "olm-stalled", "-n", "default", "-o", "json").stdout)["findings"]
    assert [finding["code"] for finding in findings if not finding["causedBy"]] == ["olm-stalled"]


def test_an_admin_on_an_empty_cluster_has_missed_nothing(clean_apiserver):
    result = run("check", "--kubeconfig", clean_apiserver.kubeconfig)
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "No findings.")


def test_subscriptions_that_cannot_be_listed_for_a_server_error(clean_apiserver, proxy):
    clean_apiserver.apply(subscription(), csv())
    proxy.on("/subscriptions", do=refuse(500, message="etcd is down"))
    result = run("check", "--kubeconfig", proxy.kubeconfig, "-o", "json")
    assert (result.exit_code, json.loads(result.stdout)["error"]) == (
        2,
        "Subscriptions could not be listed: etcd is down",
    )


def test_a_cluster_that_dies_while_it_is_watched(clean_apiserver, proxy, monkeypatch):
    monkeypatch.setattr(Session, "watch_for", lambda *_: proxy.on("GET", do=refuse(503)))
    result = run("check", "--kubeconfig", proxy.kubeconfig, "--watch-for", "1s")
    assert result.exit_code == 2
    assert "Incomplete: The " in result.stdout
