import pytest

from console.demo.documents import merged
from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@pytest.mark.not_simulated("converts no custom resource")
@fixes("installplan-failed", "remove-conversion-webhook")
def test_reinstall_meets_a_dead_conversion_webhook(scenario):
    admin, version = scenario.admin, scenario.bundle().crd()["spec"]["versions"][0]
    bundle = scenario.bundle(crd_patch={"spec": {"versions": [version, version | {"name": "v2", "storage": False}]}})
    scenario.publish(bundle)
    admin.prepare(scenario.namespace)
    crd = admin.ensure(merged(bundle.crd(), {"metadata": {"labels": {names.MANAGED: "true"}}}))
    admin.wait_for_condition(crd, "Established")
    admin.custom_resource(bundle.package, scenario.namespace, "kept")
    service = Key(kinds.SERVICE, scenario.namespace, "uninstalled-service")
    client = {"service": {"namespace": service.namespace, "name": service.name}}
    conversion = {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}}
    admin.cluster.patch(crd, {"spec": {"conversion": conversion}})
    admin.timeout *= 3  # Each of OLM's attempts waits for the conversion.
    admin.wait_for_condition(subscription := scenario.subscribe(), "InstallPlanFailed")

    scenario.fix("installplan-failed", "remove-conversion-webhook")

    scenario.assert_working(subscription)
    assert [found["metadata"]["name"] for found in admin.custom_resources(bundle.package)] == ["kept"]
