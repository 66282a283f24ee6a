from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import UninstallGoal


def test_it_leaves_the_data_and_no_webhook_and_can_be_undone(scenario):
    scenario.publish(scenario.bundle(webhook=True))
    admin, subscription = scenario.admin, scenario.install()
    csv, account = scenario.csv(subscription), Key(kinds.SERVICE_ACCOUNT, scenario.namespace, subscription.name)
    admin.cluster.patch(account, {"imagePullSecrets": [{"name": "mirror"}]})
    admin.custom_resource(subscription.name, scenario.namespace, "main")
    resources = admin.custom_resources(subscription.name)

    outcome = scenario.execute(scenario.repairs.propose_goal(UninstallGoal(subscription)))

    assert outcome.ok, outcome.message
    for kind in (kinds.SUBSCRIPTION, kinds.CSV, kinds.DEPLOYMENT):
        assert admin.cluster.list(kind, scenario.namespace, "!olm.copiedFrom") == []
    assert admin.cluster.list(kinds.VALIDATING_WEBHOOKS, None, f"olm.owner={csv.name}") == []
    assert admin.custom_resources(subscription.name) == resources

    undone = scenario.execute(scenario.repairs.propose_undo(outcome.journal))

    assert undone.ok, undone.message
    scenario.assert_working(subscription)
    assert {"name": "mirror"} in admin.cluster.get(account)["imagePullSecrets"]
