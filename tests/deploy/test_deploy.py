import json
import re
import socket
import urllib.request
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path

import pytest
import yaml

from console.demo.names import SCENARIOS
from console.engine.steps import singles
from console.model import kinds
from console.model.cluster import Access
from console.model.kinds import KINDS, Key
from console.model.parsing import RECORD_TYPES
from console.remedies.remedy import ChoiceNeeded
from console.remedies.repairs import Repairs
from tests.apiserver.proxy import refuse
from tests.apiserver.waiting import eventually
from tests.builders import csv, subscription, with_uid
from tests.command import run, run_json
from tests.files import saved
from tests.programs import SCRIPTS, output, program, running
from tests.remedies.fixture import in_memory

DEPLOY = Path(__file__).parents[2] / "deploy"
ALERTS = DEPLOY / "prometheus" / "alerts.yaml"
ACCOUNT = Key(kinds.SERVICE_ACCOUNT, "olmconsole", "olmconsole")
ACCOUNT_NAME = f"{ACCOUNT.namespace}:{ACCOUNT.name}"


def fetch(url):
    with suppress(OSError), urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10) as reply:
        return reply.read().decode()
    return ""


@contextmanager
def exporter(*arguments):
    with running(SCRIPTS / "olmconsole", *arguments, "--listen", ":0") as process:
        yield process, re.fullmatch(r"Serving (http://127\.0\.0\.1:\d+/metrics)\n", process.stderr.readline())[1]


def gauge(url, name):
    found = re.search(rf"^olmconsole_{name}{{.*}} (\S+)$", fetch(url), re.MULTILINE)
    return found and float(found[1])


@pytest.fixture
def deployed(clean_apiserver):
    """The options that act as the exporter's service account."""
    server = clean_apiserver
    server.kubectl("apply", "--warnings-as-errors", "-k", str(DEPLOY))
    eventually(lambda: server.cluster.allowed(Access("list", "", "pods"), ACCOUNT), "the role to apply")
    config = yaml.safe_load(server.kubeconfig.read_text())
    config["users"][0]["user"] = {"token": server.token_for(ACCOUNT)}
    return "--kubeconfig", saved(server.scratch / "exporter", yaml.safe_dump(config))


def test_the_read_role_has_the_kinds_that_are_read_and_no_more():
    rules = yaml.safe_load((DEPLOY / "role-read.yaml").read_text())["rules"]
    granted = {(group, resource) for rule in rules for group in rule["apiGroups"] for resource in rule["resources"]}
    assert granted == {(KINDS[kind].group, KINDS[kind].plural) for kind in RECORD_TYPES}
    assert {verb for rule in rules for verb in rule["verbs"]} == {"get", "list", "watch"}


def test_promtool_accepts_the_alerts_and_they_fire_when_they_should():
    promtool = program("promtool", "prometheus")
    assert "5 rules found" in output(promtool, "check", "rules", ALERTS)
    assert "SUCCESS" in output(promtool, "test", "rules", Path(__file__).with_name("alerts.test.yaml"))


def test_a_port_that_is_taken_is_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("export", "--demo", "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    assert (result.exit_code, "Cannot listen" in result.stderr) == (2, True)


def test_the_read_role_sees_all_that_an_administrator_does(olm, clean_apiserver, deployed):
    olm.install("gatekeeper", "policy")
    limited, full = (run_json("check", *who) for who in (deployed, ("--kubeconfig", clean_apiserver.kubeconfig)))
    assert limited["coverage"] == full["coverage"]
    # The namespace enforces the restricted pod security standard.
    assert clean_apiserver.cluster.list(kinds.POD, "olmconsole")
    assert not clean_apiserver.cluster.allowed(Access("get", "", "secrets"), ACCOUNT)


@pytest.mark.usefixtures("short_waits")
def test_the_repair_role_is_needed_and_is_enough_for_a_dance(olm, clean_apiserver, deployed):
    server = clean_apiserver
    before = server.cluster.get(installed := olm.install("gatekeeper", "policy", targets=None))
    dance = ("dance", "gatekeeper", "-n", "policy", "--yes", *deployed)
    assert run(*dance).exit_code == 1
    assert server.cluster.get(installed)["metadata"]["uid"] == before["metadata"]["uid"]
    server.kubectl("apply", "-f", str(DEPLOY / "role-repair.yaml"), "-f", str(DEPLOY / "role-logs.yaml"))
    for role in ("olmconsole-logs", "olmconsole-repair"):
        server.kubectl("create", "clusterrolebinding", role, "--clusterrole", role, "--serviceaccount", ACCOUNT_NAME)
    eventually(lambda: server.cluster.allowed(Access("delete", "", "pods"), ACCOUNT), "the role to apply")
    result = run(*dance)
    assert result.exit_code == 0, result.output
    assert server.cluster.get(installed)["metadata"]["uid"] != before["metadata"]["uid"]
    assert server.cluster.allowed(Access("get", "", "pods", subresource="log"), ACCOUNT)


def test_the_two_roles_allow_every_step_of_every_repair_in_the_demo():
    granted = {
        (verb, group, resource)
        for role in ("read", "repair")
        for rule in yaml.safe_load((DEPLOY / f"role-{role}.yaml").read_text())["rules"]
        for verb, group, resource in product(rule["verbs"], rule["apiGroups"], rule["resources"])
    }
    needed = set()
    for scenario in SCENARIOS:
        session = in_memory(scenario).session
        for finding in session.snapshot().roots:
            for remedy in finding.remedies:
                try:
                    plan = Repairs(session).propose(finding, remedy).plan
                except ChoiceNeeded as question:
                    plan = Repairs(session).propose(finding, remedy, next(iter(question.options))).plan
                needed |= {access for _, step in singles(plan.steps if plan else ()) for access in step.needs()}
    wanted = {(each.verb, each.group, f"{each.resource}/{each.subresource}".rstrip("/")) for each in needed}
    assert ("delete", "batch", "jobs") in wanted
    assert wanted - granted == set()


def test_the_exporter_says_when_it_is_stale_and_recovers(proxy):
    with exporter("export", "--kubeconfig", proxy.kubeconfig) as (process, url):
        eventually(lambda: gauge(url, "stale") == 0 and proxy.watches("subscriptions"), "a live view")
        outage = proxy.on("subscriptions", do=refuse(503))
        for watch in proxy.watches("subscriptions"):
            watch.hang_up()
        assert any("stale: the watch of Subscription" in line for line in process.stderr)
        assert gauge(url, "stale") == 1
        outage.lift()
        assert any("live again" in line for line in process.stderr)
        assert gauge(url, "stale") == 0


def test_prometheus_scrapes_a_loop_from_the_exporter_as_it_is_deployed(clean_apiserver, deployed, tmp_path):
    server, prometheus = clean_apiserver, program("prometheus")
    pod = server.cluster.get(Key(kinds.DEPLOYMENT, "olmconsole", "olmconsole"))["spec"]["template"]["spec"]
    config = server.cluster.get(Key(kinds.CONFIG_MAP, "olmconsole", "olmconsole"))["data"]["config.yaml"]
    # The later options win, so it listens on loopback alone.
    arguments = (*pod["containers"][0]["args"], "--config", saved(tmp_path / "config.yaml", config), *deployed)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    server.apply(csv())
    with exporter(*arguments) as (process, url):
        eventually(lambda: gauge(url, "up"), "the first view")
        for _ in range(4):
            server.apply(with_uid(subscription("child"), None))
            server.delete(Key(kinds.SUBSCRIPTION, csv()["metadata"]["namespace"], "child"))
        job = {"job_name": "olmconsole", "honor_labels": True, "static_configs": [{"targets": [url.split("/")[2]]}]}
        intervals = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        settings = {"global": intervals, "rule_files": [str(ALERTS)], "scrape_configs": [job]}
        file = saved(tmp_path / "prometheus.yaml", json.dumps(settings))
        flags = (f"--config.file={file}", f"--storage.tsdb.path={tmp_path / 'data'}", f"--web.listen-address={address}")
        with running(prometheus, *flags, "--log.level=error"):
            eventually(lambda: '"recreate-loop"' in fetch(f"http://{address}/api/v1/alerts"), "an alert", seconds=60)
        process.terminate()
        assert process.wait(20) == 0
        assert "error recreate-loop" in process.stderr.read()
