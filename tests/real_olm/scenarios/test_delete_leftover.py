from console.demo.documents import manifest
from console.model import kinds, names
from console.model.parsing import key_of
from tests.real_olm.recording import fixes


@fixes("webhook-unreachable", "delete-leftover")
def test_webhook_outlives_its_operator(scenario):
    """As after a restore from backup. An APIService would not do: today's OLM removes a leftover one by itself."""
    scenario.publish(scenario.bundle(webhook=True))
    admin, subscription = scenario.admin, scenario.install()
    owned = f"{names.OWNER}={scenario.csv(subscription).name}"
    (webhook,) = admin.cluster.list(kinds.VALIDATING_WEBHOOKS, None, owned)
    admin.uninstall(subscription)
    admin.wait_until_gone(key_of(webhook))
    admin.wait_until_gone(subscription._replace(kind=kinds.SERVICE, name=f"{subscription.name}-service"))
    admin.pause(5)  # OLM looks once more for the webhooks of a CSV that it has seen go.
    restored = manifest(*key_of(webhook), labels=webhook["metadata"]["labels"], webhooks=webhook["webhooks"])
    leftover = admin.ensure(restored)

    scenario.fix("webhook-unreachable", "delete-leftover")

    assert admin.cluster.get(leftover) is None
    scenario.assert_working()
