from console.demo.documents import manifest, owner_labels
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import uids

CODE = "apiservice-unavailable"
API = Key(kinds.API_SERVICE, "", "v1.metrics.grafana.example")
DOWN = {"type": "Available", "status": "False", "reason": "ServiceNotFound", "message": "no service"}


def unavailable(stage, csv, service):
    spec = {"group": "metrics.grafana.example", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    backend = {"service": {"namespace": csv.namespace, "name": service}, "insecureSkipTLSVerify": True}
    stage.ensure(manifest(*API, labels=owner_labels(csv), spec=spec | backend))
    stage.cluster.patch(API, {"status": {"conditions": [DOWN]}}, status=True)


def test_the_deployment_that_the_csv_names_for_it_is_restarted(any_clinic):
    stage = any_clinic.stage
    csv = stage.install("grafana-operator", "observability")
    owned = {
        "group": "metrics.grafana.example",
        "version": "v1",
        "kind": "Metric",
        "deploymentName": "grafana-operator",
    }
    stage.cluster.patch(csv, {"spec": {"apiservicedefinitions": {"owned": [owned | {"name": "metrics"}]}}})
    unavailable(stage, csv, "absent")
    pods = uids(any_clinic, kinds.POD, csv.namespace)

    def serve_once_restarted(update):
        # Nothing here can serve an aggregated API, but the API server counts one that it serves itself as available.
        if (update.step, update.state) == (1, "done"):
            stage.cluster.patch(API, {"spec": {"service": None, "insecureSkipTLSVerify": None}})
            stage.cluster.patch(API, {"status": {"conditions": [DOWN | {"status": "True"}]}}, status=True)

    try:
        outcome = any_clinic.repairs.run(any_clinic.propose(CODE)).execute(serve_once_restarted)
    finally:
        stage.delete(API)

    assert outcome.ok, outcome.message
    assert pods.isdisjoint(uids(any_clinic, kinds.POD, csv.namespace))


def test_its_service_tells_which_pods_and_a_restart_that_does_not_help_names_the_certificate(clinic):
    stage = clinic.stage
    stage.install("etcd", "policy")
    unavailable(stage, stage.install("gatekeeper", "policy"), "gatekeeper-service")

    proposal = clinic.propose(CODE)
    outcome = clinic.carry_out(proposal)

    assert [step.owner.key.name for step in proposal.plan.steps] == ["gatekeeper"]
    assert not outcome.ok
    assert "gatekeeper-service-cert" in outcome.message


def test_it_is_refused_when_nothing_serves_the_api(clinic):
    unavailable(clinic.stage, clinic.stage.install("etcd", "etcd"), "absent")
    assert "No running Deployment serves" in clinic.refusal(clinic.finding(CODE))
