"""What the simulator's plans and syncs do to objects that others have written, as real OLM does."""

import base64
import gzip
import json

from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import parse_record
from tests.remedies.fixture import in_memory

VAULT = Key(kinds.SUBSCRIPTION, "secrets", "vault-operator")


def pending_plan(admin, subscription):
    return Key(kinds.INSTALL_PLAN, subscription.namespace, admin.read(subscription, "status.installPlanRef.name"))


def test_a_waiting_plan_points_at_its_unpacked_bundle():
    admin = in_memory("upgrades").admin
    status = admin.cluster.get(pending_plan(admin, VAULT))["status"]
    (reference,) = (json.loads(text) for text in {step["resource"]["manifest"] for step in status["plan"]})
    config_map = admin.cluster.get(Key(reference["kind"], reference["namespace"], reference["name"]))
    packed = (base64.b64decode(base64.b64decode(content)) for content in config_map["binaryData"].values())

    assert (status["phase"], reference["replaces"]) == ("RequiresApproval", "vault-operator.v1.8.0")
    assert [json.loads(gzip.decompress(text))["kind"] for text in packed] == [kinds.CSV, kinds.CRD, kinds.CONFIG_MAP]


def test_the_subscription_says_that_it_is_unpacking_for_as_long_as_its_plan_waits():
    assert parse_record(in_memory("upgrades").cluster.get(VAULT)).raised("BundleUnpacking")


def test_a_plan_resets_a_config_map_and_drops_a_pull_secret(memory_olm):
    admin = memory_olm
    admin.install(VAULT.name, VAULT.namespace, channel="stable-1.8.0")
    account = VAULT._replace(kind=kinds.SERVICE_ACCOUNT)
    config_map = Key(kinds.CONFIG_MAP, VAULT.namespace, "vault-operator-config")
    admin.cluster.patch(account, {"imagePullSecrets": [{"name": "mirror"}], "metadata": {"annotations": {"a": "b"}}})
    admin.cluster.patch(config_map, {"data": {"logLevel": "debug", "added": "by hand"}})

    admin.upgrade(VAULT, "stable-1.9.0")

    assert admin.cluster.get(config_map)["data"] == {"logLevel": "info"}
    assert "imagePullSecrets" not in admin.cluster.get(account)
    assert admin.read(account, "metadata.annotations.a") == "b"


def test_a_failing_sync_writes_over_a_status_that_was_patched_meanwhile():
    admin, etcd = in_memory("csv-unreferenced").admin, Key(kinds.SUBSCRIPTION, "etcd", "etcd")
    link = {"status": dict.fromkeys(("installedCSV", "currentCSV"), "etcdoperator.v0.9.2")}
    admin.cluster.patch(etcd, {"metadata": {"annotations": {"start": "a sync"}}})
    admin.pause(0.6)
    admin.cluster.patch(etcd, link, status=True)
    admin.pause(10)
    assert admin.read(etcd, "status.installedCSV") == ""

    admin.cluster.patch(etcd, link, status=True)
    admin.pause(10)
    assert admin.read(etcd, "status.installedCSV") == "etcdoperator.v0.9.2"


def test_of_the_upgrades_to_practise_on_one_works_one_would_fail_and_one_has():
    repair = in_memory("upgrades")
    admin, tempo = repair.admin, Key(kinds.SUBSCRIPTION, "tracing", "tempo-operator")
    assert [finding.object.key.namespace for finding in repair.active("deployment-not-ready")] == ["streaming"]

    for subscription in (VAULT, tempo):
        admin.cluster.patch(pending_plan(admin, subscription), {"spec": {"approved": True}})

    assert repair.finding("selector-immutable").object.key.namespace == "tracing"
    admin.wait_for(Key(kinds.CSV, VAULT.namespace, "vault-operator.v1.9.0"), "status.phase", "Succeeded")
