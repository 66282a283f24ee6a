from console.demo.documents import manifest
from console.model import kinds, names
from tests.real_olm.recording import fixes
from tests.remedies.fixture import uids


def subscribe_again(scenario, subscriptions, **metadata):
    admin = scenario.admin
    specs = {subscription: admin.fields(subscription).at("spec").raw for subscription in subscriptions}
    for subscription in subscriptions:
        admin.delete(subscription)
    admin.pause(20)  # Or a sync that began earlier writes the old statuses onto the new ones, and so links them.
    for subscription, spec in specs.items():
        admin.cluster.create(manifest(*subscription, spec=spec, **metadata))


@fixes("csv-unreferenced", "relink")
def test_three_subscriptions_are_made_again(scenario):
    admin, subscriptions = scenario.admin, [scenario.install(package) for package in ("app", "second", "third")]
    csvs, pods = list(map(scenario.csv, subscriptions)), uids(scenario, kinds.POD, scenario.namespace)
    subscribe_again(scenario, subscriptions)
    for subscription in subscriptions:
        admin.wait_for_condition(subscription, "ResolutionFailed")

    scenario.fix("csv-unreferenced", "relink")

    assert [admin.read(key, "status.installedCSV") for key in subscriptions] == [csv.name for csv in csvs]
    assert uids(scenario, kinds.POD, scenario.namespace) == pods
    admin.upgrade(subscriptions[1])
    scenario.assert_working(*subscriptions)


@fixes("csv-unreferenced", "relink", "namespace-frozen")
def test_subscription_is_restored_with_its_generated_by(scenario):
    subscription = scenario.install()
    subscribe_again(scenario, [subscription], annotations={names.GENERATED_BY: "install-gone"})
    scenario.admin.wait_for(subscription, "status.lastUpdated")

    scenario.fix("csv-unreferenced", "relink")

    scenario.admin.upgrade(subscription)
    scenario.assert_working(subscription)
