from console.demo.documents import manifest
from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import in_memory, uids

POSTGRES = Key(kinds.SUBSCRIPTION, "databases", "postgres-operator")


def test_without_the_job_and_its_configmap_olm_unpacks_again(any_clinic):
    any_clinic.stage.play("bundle-unpack-failed")
    failed = uids(any_clinic, kinds.JOB, "olm") | uids(any_clinic, kinds.CONFIG_MAP, "olm")

    any_clinic.cure("bundle-unpack-failed")

    assert any_clinic.stage.installed(POSTGRES)
    assert failed.isdisjoint(uids(any_clinic, kinds.JOB, "olm") | uids(any_clinic, kinds.CONFIG_MAP, "olm"))


def test_the_job_of_another_bundle_is_kept(clinic):
    clinic.stage.install("postgres-operator", "reports", channel="stable-5.5.1")
    other = uids(clinic, kinds.JOB, "olm")
    clinic.stage.play("bundle-unpack-failed")
    clinic.cure("bundle-unpack-failed")
    assert other < uids(clinic, kinds.JOB, "olm")


def test_on_old_olm_the_failed_plan_goes_too():
    clinic = in_memory("bundle-unpack-failed")
    stage, key = clinic.stage, Key(kinds.INSTALL_PLAN, "databases", "install-old")
    stage.ensure(manifest(*key, spec={"approved": True, "clusterServiceVersionNames": ["postgres-operator.v5.6.0"]}))
    failure = {"type": "BundleLookupFailed", "status": "True", "reason": "DeadlineExceeded"}
    lookup = {"identifier": "postgres-operator.v5.6.0", "conditions": [failure]}
    stage.cluster.patch(key, {"status": {"phase": "Failed", "bundleLookups": [lookup]}}, status=True)
    waits = {"state": "UpgradePending", "currentCSV": lookup["identifier"], "installPlanRef": {"name": key.name}}
    stage.cluster.patch(POSTGRES, {"status": waits | {"conditions": None}}, status=True)

    clinic.cure("bundle-unpack-failed")

    assert stage.cluster.get(key) is None
    assert stage.installed(POSTGRES)
