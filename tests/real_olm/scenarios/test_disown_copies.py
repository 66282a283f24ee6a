import pytest

from console.model.names import CONDITION_NAME, component_labels
from tests.real_olm.recording import fixes


@pytest.mark.exclusive
@pytest.mark.not_simulated("has no old olm-operator")
@fixes("copied-csv-adopted", "disown-copies")
def test_old_olm_adopts_copies(scenario):
    admin = scenario.admin
    scenario.use_old_olm()
    # With the variable in the bundle, old OLM cannot lose it, which is a fault of its own.
    install = scenario.bundle().manifests()[0]["spec"]["install"]
    (container,) = install["spec"]["deployments"][0]["spec"]["template"]["spec"]["containers"]
    container["env"].append({"name": CONDITION_NAME, "value": scenario.bundle().name})
    scenario.publish(scenario.bundle(csv_patch={"spec": {"install": install}}))
    subscription = scenario.install(targets=None)
    copy = scenario.csv(subscription)._replace(namespace=admin.namespace(scenario.name("late")).name)

    def is_adopted():
        return any(component_labels(admin.fields(copy).at("metadata").mapping("labels")))

    admin.wait(is_adopted, "the copy to be adopted")

    scenario.fix("copied-csv-adopted", "disown-copies")

    assert not is_adopted()
    scenario.assert_working(subscription)
