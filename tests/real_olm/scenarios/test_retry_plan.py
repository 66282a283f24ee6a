from console.demo.documents import manifest, merged
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.real_olm.recording import fixes


def binding_in_the_way(scenario):
    """One with the name that the plan gives its own, and another `roleRef`, which cannot be changed."""
    admin, subscription = scenario.admin, scenario.install()
    binding = admin.cluster.list(kinds.ROLE_BINDING, scenario.namespace, names.OWNER)[0]
    scenario.uninstall(subscription)
    admin.wait_until_gone(key_of(binding))
    return admin.ensure(manifest(*key_of(binding), roleRef=merged(binding["roleRef"], {"name": "legacy"})))


@fixes("installplan-failed", "retry-plan")
def test_binding_was_in_the_way(scenario):
    admin, obstacle, subscription = scenario.admin, binding_in_the_way(scenario), scenario.subscribe()
    admin.wait_for_condition(subscription, "InstallPlanFailed")
    admin.delete(obstacle)

    scenario.fix("installplan-failed", "retry-plan")

    scenario.assert_working(subscription)


@fixes("installplan-failed", "retry-plan")
def test_plan_fails_after_olm_has_made_the_next(scenario):
    admin, obstacle = scenario.admin, binding_in_the_way(scenario)
    first, second = (scenario.bundle("app", version).name for version in ("1.0.0", "1.1.0"))
    subscription = scenario.subscribe(channel="stable", startingCSV=first, installPlanApproval="Manual")
    plan = Key(kinds.INSTALL_PLAN, scenario.namespace, admin.wait_for(subscription, "status.installPlanRef.name"))
    admin.cluster.patch(plan, {"spec": {"approved": True}})
    admin.wait_for(subscription, "status.currentCSV", second)
    admin.wait_for(plan, "status.phase", "Failed")
    admin.delete(obstacle)

    scenario.fix("installplan-failed", "retry-plan")

    assert admin.read(scenario.csv(subscription), "status.phase") == "Succeeded"
