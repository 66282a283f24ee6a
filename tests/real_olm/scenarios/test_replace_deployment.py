from tests.real_olm.recording import fixes


@fixes("selector-immutable", "replace-deployment")
def test_upgrade_changes_the_selector(scenario):
    scenario.publish(scenario.bundle(), scenario.bundle(version="1.1.0", selector_label="app.kubernetes.io/name"))
    admin, subscription = scenario.admin, scenario.install()
    new = admin.switch(subscription, "stable")
    admin.wait(lambda: "InstallComponentFailed" in str(admin.fields(new).at("status").raw), "the install to fail")

    scenario.fix("selector-immutable", "replace-deployment")

    scenario.assert_working(subscription)
    assert scenario.csv(subscription) == new
