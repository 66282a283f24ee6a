from console.demo.documents import manifest, owner_labels
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import uids

CODE = "apiservice-unavailable"
API = Key(kinds.API_SERVICE, "", "v1.metrics.grafana.example")
DOWN = {"type": "Available", "status": "False", "reason": "ServiceNotFound", "message": "no service"}


def unavailable(admin, csv, service):
    spec = {"group": "metrics.grafana.example", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1}
    backend = {"service": {"namespace": csv.namespace, "name": service}, "insecureSkipTLSVerify": True}
    admin.ensure(manifest(*API, labels=owner_labels(csv), spec=spec | backend))
    admin.cluster.patch(API, {"status": {"conditions": [DOWN]}}, status=True)


def test_the_deployment_that_the_csv_names_for_it_is_restarted(any_repair):
    admin = any_repair.admin
    csv = admin.install("grafana-operator", "observability")
    owned = {
        "group": "metrics.grafana.example",
        "version": "v1",
        "kind": "Metric",
        "deploymentName": "grafana-operator",
    }
    admin.cluster.patch(csv, {"spec": {"apiservicedefinitions": {"owned": [owned | {"name": "metrics"}]}}})
    unavailable(admin, csv, "absent")
    pods = uids(any_repair, kinds.POD, csv.namespace)

    def serve_once_restarted(update):
        # Nothing here can serve an aggregated API, but the API server counts one that it serves itself as available.
        if (update.step, update.state) == (1, "done"):
            admin.cluster.patch(API, {"spec": {"service": None, "insecureSkipTLSVerify": None}})
            admin.cluster.patch(API, {"status": {"conditions": [DOWN | {"status": "True"}]}}, status=True)

    try:
        outcome = any_repair.repairs.run(any_repair.propose(CODE)).execute(serve_once_restarted)
    finally:
        admin.delete(API)

    assert outcome.ok, outcome.message
    assert pods.isdisjoint(uids(any_repair, kinds.POD, csv.namespace))


def test_its_service_tells_which_pods_and_a_restart_that_does_not_help_names_the_certificate(repair):
    admin = repair.admin
    admin.install("etcd", "policy")
    unavailable(admin, admin.install("gatekeeper", "policy"), "gatekeeper-service")

    proposal = repair.propose(CODE)
    outcome = repair.execute(proposal)

    assert [step.owner.key.name for step in proposal.plan.steps] == ["gatekeeper"]
    assert not outcome.ok
    assert "gatekeeper-service-cert" in outcome.message


def test_it_is_refused_when_nothing_serves_the_api(repair):
    unavailable(repair.admin, repair.admin.install("etcd", "etcd"), "absent")
    assert "No running Deployment serves" in repair.refusal(repair.finding(CODE))
