"""The real API server's dry runs, discovery and admission."""

import json
from pathlib import Path

import pytest
import yaml

from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.apiserver.waiting import eventually
from tests.builders import HOME
from tests.command import run, run_json
from tests.files import saved
from tests.preview.plans import CRD, NEW, crd, custom_resource, other, unpacked, upgrade, version, workload

DEPLOY = Path(__file__).parents[2] / "deploy"
SETTINGS = other("v1", "ConfigMap", "settings", data={"level": "info"})


@pytest.fixture
def server(clean_apiserver):
    clean_apiserver.apply(*(document for document in upgrade() if document["kind"] != kinds.NAMESPACE))
    eventually(lambda: clean_apiserver.cluster.get(Key(kinds.SERVICE_ACCOUNT, HOME, "default")), "the default account")
    clean_apiserver.kubectl("wait", "--for=condition=Established", f"crd/{CRD}")
    # There is no kubelet, and an upgrade waits until the installed version works.
    (pod,) = eventually(lambda: clean_apiserver.cluster.list(kinds.POD, HOME), "the operator's pod")
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    clean_apiserver.cluster.patch(key_of(pod), {"status": ready}, status=True)
    return clean_apiserver


def preview(server, *manifests, options=()):
    """Of a bundle with these manifests: the exit status, the blockers, and what was not checked."""
    key = Key(kinds.CONFIG_MAP, "olm", NEW)
    server.cluster.patch(key, {"binaryData": None})
    server.cluster.patch(key, {"binaryData": unpacked(NEW, *manifests)["binaryData"]})
    source = options if "--kubeconfig" in options else ("--kubeconfig", server.kubeconfig, *options)
    result = run("upgrade", "etcd", "-n", HOME, "--dry-run", "-o", "json", *source)
    (operator,) = json.loads(result.stdout)["operators"]
    blockers = [(blocker["kind"], blocker["object"]["kind"]) for blocker in operator["blockers"]]
    return result.exit_code, blockers, [unchecked["subject"] for unchecked in operator["notChecked"]]


def test_what_only_the_server_knows_is_predicted_and_nothing_is_stored(server):
    status, blockers, unchecked = preview(server, version(), crd("v1", "v2"), SETTINGS)
    assert (status, blockers, len(unchecked)) == (0, [], 2)
    assert server.cluster.get(Key(kinds.CONFIG_MAP, HOME, "settings")) is None
    assert len(server.cluster.get(Key(kinds.CRD, "", CRD))["spec"]["versions"]) == 1

    hook = {"type": "ValidatingAdmissionWebhook", "generateName": "v.etcd.example", "deploymentName": "etcd-operator"}
    faulty = version(NEW, workload(replicas=0, minReadySeconds=-1), webhookdefinitions=[hook])
    untyped = crd(properties={"size": {}})
    old_budget = other("policy/v1beta1", "PodDisruptionBudget", "budget")
    status, blockers, _ = preview(server, faulty, untyped, old_budget, other("v1", "Service", "no-ports"))
    refused = (kinds.CRD, kinds.SERVICE, kinds.DEPLOYMENT, kinds.VALIDATING_WEBHOOKS)
    assert blockers == [("api-missing", "PodDisruptionBudget"), *(("refused-by-server", kind) for kind in refused)]
    assert status == 1


def test_admission_and_our_own_rules_for_read_only_mode_agree(server):
    server.kubectl("create", "-f", "-", stdin=json.dumps(custom_resource(size=7)))
    server.kubectl("label", "namespace", HOME, "pod-security.kubernetes.io/enforce=baseline")
    bundle = version(NEW, workload(pod={"hostPID": True})), crd(properties={"size": {"type": "integer", "maximum": 5}})
    expected = [("schema-rejects-resources", kinds.CRD), ("pod-security", kinds.NAMESPACE)]
    assert preview(server, *bundle)[:2] == (1, expected)
    status, blockers, unchecked = preview(server, *bundle, options=("--readonly",))
    assert (status, blockers, "Server-side dry runs" in unchecked) == (1, expected, True)
    findings = run_json("check", "--kubeconfig", server.kubeconfig)["findings"]
    assert [finding["severity"] for finding in findings if finding["code"] == "installplan-will-fail"] == ["warning"]


def test_the_roles_in_deploy_are_enough_and_a_refusal_of_the_user_is_no_blocker(server):
    texts = ((DEPLOY / name).read_text() for name in ("role-read.yaml", "role-preview.yaml"))
    rules = [rule for text in texts for role in yaml.safe_load_all(text) for rule in role["rules"]]
    options = ("--kubeconfig", server.limited_user(rules))
    status, blockers, unchecked = preview(server, version(minKubeVersion="1.20.0"), crd(), SETTINGS, options=options)
    assert (status, blockers) == (0, [])
    assert set(unchecked[:-2]) == {"The existing Cluster resources", "Server-side dry runs"}


def test_list_is_a_matrix_across_contexts(server, tmp_path):
    config = yaml.safe_load(server.kubeconfig.read_text())
    config["contexts"] = [config["contexts"][0] | {"name": name} for name in ("eu", "us")]
    result = run(
        "list", "--all-contexts", "-o", "csv", "--kubeconfig", saved(tmp_path / "fleet", yaml.safe_dump(config))
    )
    assert (result.exit_code, result.stdout.splitlines()) == (0, ["package,eu,us,drift", "etcd,1.0.0,1.0.0,false"])
