from console.demo.documents import manifest, merged
from console.model import kinds, names
from console.model.parsing import key_of
from tests.real_olm.recording import fixes


@fixes("installplan-failed", "retry-plan")
def test_binding_was_in_the_way(scenario):
    admin, subscription = scenario.admin, scenario.install()
    binding = admin.cluster.list(kinds.ROLE_BINDING, scenario.namespace, names.OWNER)[0]
    admin.uninstall(subscription)
    admin.wait_until_gone(key_of(binding))
    obstacle = admin.ensure(manifest(*key_of(binding), roleRef=merged(binding["roleRef"], {"name": "legacy"})))
    admin.wait_for_condition(scenario.subscribe(), "InstallPlanFailed")
    admin.delete(obstacle)

    scenario.fix("installplan-failed", "retry-plan")

    scenario.assert_working(subscription)
