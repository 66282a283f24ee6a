import pytest

from tests.builders import NOW, ago, csv, deployment, merged, subscription
from tests.checks import faults as t
from tests.observed import found

CODE = "deployment-edited"
IMAGE = "registry.example/operator:1"
DECLARED = {
    "name": "manager",
    "image": IMAGE,
    "args": ["--leader-elect"],
    "env": [{"name": "LEVEL", "value": "info"}],
    "resources": {"limits": {"cpu": "1000m"}},
    "livenessProbe": {"httpGet": {"port": 8081}},
}
CSV = csv(
    spec={
        "install": {
            "spec": {
                "deployments": [{"name": "etcd-operator", "spec": {"template": {"spec": {"containers": [DECLARED]}}}}]
            }
        }
    }
)
OLM = {"manager": "olm", "time": ago(3600), "fieldsV1": {"f:spec": {"f:template": {}}}}
HOT_FIX = {"image": "registry.example/operator:1-fix"}


def variable(name):
    return {"f:env": {f'k:{{"name":"{name}"}}': {"f:value": {}}}}


def writer(fields, manager="kubectl-edit"):
    owned = {"f:spec": {"f:template": {"f:spec": {"f:containers": {'k:{"name":"manager"}': fields}}}}}
    return {"manager": manager, "time": ago(600), "fieldsV1": owned}


def live(*writers, env=(), **changes):
    """As the server stores what OLM creates: with OLM's variable, a canonical quantity and the probe's defaults."""
    stored = {"resources": {"limits": {"cpu": "1"}}, "livenessProbe": {"periodSeconds": 10, "failureThreshold": 3}}
    variables = [*DECLARED["env"], {"name": "OPERATOR_CONDITION_NAME", "value": t.OLD}, *env]
    container = merged(merged(DECLARED, stored), {"env": variables, **changes})
    patch = {"metadata": {"managedFields": list(writers)}, "spec": {"template": {"spec": {"containers": [container]}}}}
    return merged(deployment(CSV), patch)


def test_a_hot_fixed_image_is_reported_with_its_field_manager_and_time():
    (finding,) = found(CODE, CSV, live(OLM, writer({"f:image": {}}, "kubectl-set"), **HOT_FIX))
    assert f"kubectl-set at {ago(600)}" in finding.message
    assert (finding.severity, finding.since) == ("warning", NOW - 600)
    assert finding.commands[0].arguments[-1] == f"manager={IMAGE}"


def test_without_managed_fields_the_image_is_still_compared():
    (finding,) = found(CODE, CSV, live(**HOT_FIX))
    assert "does not say who" in finding.evidence[-1]


def test_a_variable_is_named_without_its_value_and_belongs_in_the_subscription():
    edited = live(OLM, writer(variable("TOKEN")), env=[{"name": "TOKEN", "value": "hunter2"}])
    (finding,) = found(CODE, CSV, subscription(), edited)
    assert "variable TOKEN" in finding.message and "spec.config of Subscription etcd" in finding.advice
    assert "hunter2" not in str(finding)


def test_a_removed_probe_is_one_change():
    (finding,) = found(CODE, CSV, live(OLM, livenessProbe=None))
    assert finding.evidence == ("The livenessProbe of container manager was removed.",)


def test_another_controllers_variable_is_a_note():
    (finding,) = found(CODE, CSV, live(OLM, writer(variable("A"), "platform-operator"), env=[{"name": "A"}]))
    assert finding.severity == "info"


PROXY = {"name": "HTTP_PROXY", "value": "http://proxy.example.test"}
RESTART = {"manager": "kubectl-rollout", "fieldsV1": {"f:spec": {"f:template": {"f:metadata": {}}}}}
AUTOSCALER = {"manager": "kube-controller-manager", "fieldsV1": {"f:spec": {"f:replicas": {}}}}


@pytest.mark.parametrize(
    "documents",
    [
        pytest.param([live(OLM)], id="defaults"),
        pytest.param([live()], id="defaults without managedFields"),
        pytest.param([live(OLM, env=[PROXY])], id="cluster proxy"),
        pytest.param([live(OLM, resources={"limits": {"cpu": None, "memory": "1Gi"}})], id="spec.config"),
        pytest.param(
            [live(OLM, writer(variable("HTTP_PROXY")), env=[PROXY]), subscription(spec={"config": {"env": [PROXY]}})],
            id="an edit that was moved to spec.config",
        ),
        pytest.param([live(OLM, writer({"f:image": {}}))], id="an edit that was reverted"),
        pytest.param([live(OLM, RESTART, AUTOSCALER)], id="restart and autoscaler"),
        pytest.param(
            [live(OLM, writer(variable("STAKATER_X"), "Reloader"), env=[{"name": "STAKATER_X"}])], id="reloader"
        ),
        pytest.param([live(OLM, image="mirror.example.test/x:2")], id="admission webhook"),
        pytest.param([live(image="mirror.example.test/operator:1")], id="mirror without managedFields"),
        pytest.param([live(**HOT_FIX), merged(CSV, {"status": {"phase": "InstallReady"}})], id="not applied yet"),
    ],
)
def test_look_alikes_are_not_reported(documents):
    assert not found(CODE, CSV, *documents)


def test_a_hot_fix_that_cannot_be_pulled_is_named_as_the_first_suspect():
    broken = merged(
        live(OLM, writer({"f:image": {}}), **HOT_FIX), {"status": {"availableReplicas": 0, "readyReplicas": 0}}
    )
    (finding,) = found("deployment-not-ready", CSV, broken, t.pod("ErrImagePull"))
    assert finding.advice.startswith("The Deployment was edited")
