"""A live fleet, read with the roles in deploy/."""

import json

import yaml

from console.model import kinds
from tests import builders as b
from tests.cluster_upgrade.clusters import moves, operator, package, up_to
from tests.command import run
from tests.files import saved
from tests.sources.live.catalog_pod import SOURCE, catalog_on_node, serve_pod


def test_a_fleet_whose_catalog_image_cannot_be_pulled_is_planned_from_its_pod(clean_apiserver, tmp_path):
    server = clean_apiserver
    server.install(kinds.CLUSTER_VERSION)
    with catalog_on_node(server, package("etcd", {"stable": "1.0.0 1.1.0"}), tmp_path):
        version = b.obj(kinds.CLUSTER_VERSION, "version", status={"desired": {"version": "4.16.3"}})
        server.apply(SOURCE, version, b.operator_group(), *operator("etcd", "1.0.0", up_to("4.17")))
        serve_pod(server)
        config = yaml.safe_load(server.on_call_user().read_text())
        config["contexts"] = [config["contexts"][0] | {"name": name} for name in ("east", "west")]
        common = ("--openshift", "4.18", "--offline", "--kubeconfig", saved(tmp_path / "fleet", yaml.safe_dump(config)))
        result = run("plan", *common, "--all-contexts", "-o", "json")
        lock = run("lock", *common, "--context", "east")
    plan = json.loads(result.stdout)
    assert (result.exit_code, moves(plan)) == (0, [("4.17", "etcd", "stable", "1.1.0")] * 2)
    assert [cluster["name"] for cluster in plan["clusters"]] == ["east", "west"]
    assert any("minKubeVersion" in notice for notice in plan["clusters"][0]["notices"])
    assert (lock.exit_code, "startingCSV: etcd.v1.0.0" in lock.stdout) == (0, True)
