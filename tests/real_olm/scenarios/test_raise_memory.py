from console.model import kinds
from tests.real_olm.recording import fixes


@fixes("deployment-not-ready", "raise-memory")
def test_operator_runs_out_of_memory(scenario):
    admin = scenario.admin
    admin.prepare(scenario.namespace)
    resources = {"limits": {"memory": "16Mi", "cpu": "500m"}, "requests": {"memory": "8Mi", "cpu": "10m"}}
    subscription = scenario.subscribe(config={"resources": resources})
    admin.wait_for(scenario.csv(subscription), "status.phase", "Installing")

    scenario.fix("deployment-not-ready", "raise-memory")

    admin.upgrade(subscription)
    deployment = admin.cluster.get(subscription._replace(kind=kinds.DEPLOYMENT))
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    assert container["resources"] == resources | {"limits": {"memory": "128Mi", "cpu": "500m"}}
    scenario.assert_working(subscription)
