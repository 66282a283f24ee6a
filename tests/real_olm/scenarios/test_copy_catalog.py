from tests.real_olm.recording import fixes


@fixes("operator-not-in-catalog", "copy-catalog")
def test_catalog_is_in_another_namespace(scenario):
    admin, elsewhere = scenario.admin, scenario.name("elsewhere")
    scenario.publish()
    admin.prepare(elsewhere)
    subscription = admin.subscribe(scenario.name("app"), elsewhere)
    admin.wait_for_condition(subscription, "CatalogSourcesUnhealthy")

    scenario.fix("operator-not-in-catalog", "copy-catalog")

    scenario.assert_working(subscription)
    assert admin.cluster.get(scenario.catalog)
