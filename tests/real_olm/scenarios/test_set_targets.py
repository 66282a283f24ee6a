from console.model import kinds
from console.model.kinds import Key
from tests.real_olm.recording import fixes

CODE = "install-mode-unsupported"


@fixes(CODE, "set-targets")
def test_group_is_made_global_under_a_namespaced_operator(scenario):
    admin, target = scenario.admin, scenario.name("target")
    scenario.publish(scenario.bundle(modes=("OwnNamespace", "SingleNamespace")))
    subscription = scenario.install(targets=[target])
    group = Key(kinds.OPERATOR_GROUP, scenario.namespace, scenario.namespace)
    admin.cluster.patch(group, {"spec": {"targetNamespaces": None}})
    admin.wait_for(scenario.csv(subscription), "status.reason", "UnsupportedOperatorGroup")

    scenario.fix(CODE, "set-targets")

    assert admin.fields(group).at("spec").texts("targetNamespaces") == (target,)
    scenario.assert_working(subscription)


@fixes(CODE, "set-targets")
def test_global_operator_is_installed_in_a_namespaced_group(scenario):
    scenario.admin.prepare(scenario.namespace)
    scenario.publish(scenario.bundle(modes=("AllNamespaces",)))
    subscription = scenario.subscribe()
    scenario.admin.wait_for(scenario.csv(subscription), "status.reason", "UnsupportedOperatorGroup")

    plan = scenario.fix(CODE, "set-targets", "all")

    assert "in all namespaces" in plan.warnings[0]
    scenario.assert_working(subscription)
