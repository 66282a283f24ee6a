from console.demo.variants import Variant
from tests.real_olm.recording import fixes


@fixes("recreate-loop", "restart-owner", "stale-owner-uid")
def test_parent_keeps_its_old_uid(scenario):
    admin = scenario.admin
    scenario.publish(scenario.bundle(children=(scenario.name("child"),)), scenario.bundle("child"))
    admin.enable(Variant.KEEPS_OWNER_UID, scenario.namespace)
    parent = scenario.install()
    child = parent._replace(name=scenario.name("child"))
    child_csv = admin.installed(child)
    admin.wait(lambda: admin.fields(child_csv).at("metadata").each("ownerReferences"), "the parent to own the CSV")
    admin.runbook_dance(parent)
    admin.installed(parent)
    scenario.finding("recreate-loop", speed=1)

    scenario.fix("recreate-loop", "restart-owner")

    scenario.assert_working(parent, child)
    (owner,) = admin.cluster.get(child)["metadata"]["ownerReferences"]
    assert owner["uid"] == admin.read(parent, "metadata.uid")
