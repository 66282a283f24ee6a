from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes


@fixes("target-not-watched", "unpin-watch-namespace")
def test_watch_namespace_is_pinned(scenario):
    pinned = {"name": names.WATCH_NAMESPACE, "value": scenario.namespace}
    subscription = scenario.install(targets=[scenario.namespace, scenario.name("target")], config={"env": [pinned]})

    def variables():
        deployment = scenario.admin.cluster.get(Key(kinds.DEPLOYMENT, scenario.namespace, scenario.name("app")))
        return deployment["spec"]["template"]["spec"]["containers"][0]["env"]

    scenario.admin.wait(lambda: pinned in variables(), "OLM to apply spec.config")

    scenario.fix("target-not-watched", "unpin-watch-namespace")

    assert pinned not in variables()
    scenario.assert_working(subscription)
