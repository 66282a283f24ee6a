from console.demo.documents import manifest
from console.model import kinds
from tests.real_olm.recording import fixes


@fixes("upgrade-stuck", "delete-replaced-csv")
def test_upgrade_is_rolled_back_by_hand(scenario):
    admin, subscription = scenario.admin, scenario.install()
    old, spec = scenario.csv(subscription), admin.fields(subscription).at("spec").raw
    admin.registry.withheld.add(scenario.bundle("app", "1.1.0").image)
    new = admin.switch(subscription, "stable")
    admin.wait_for(new, "status.phase", "Installing")
    admin.delete(subscription)
    admin.delete(new)
    admin.wait_until_gone(subscription._replace(kind=kinds.DEPLOYMENT))
    admin.cluster.create(manifest(*subscription, spec=spec))
    admin.wait_for_condition(subscription, "ResolutionFailed")

    scenario.fix("upgrade-stuck", "delete-replaced-csv")

    scenario.assert_working(subscription)
    assert scenario.csv(subscription) == old
