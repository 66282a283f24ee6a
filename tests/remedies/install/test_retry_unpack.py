import pytest

from console.demo.documents import manifest
from console.model import kinds, names
from console.model.kinds import Key
from console.remedies.remedy import ChoiceNeeded
from tests import builders as b
from tests.remedies.fixture import in_memory, uids

POSTGRES = Key(kinds.SUBSCRIPTION, "databases", "postgres-operator")


def test_without_the_job_and_its_configmap_olm_unpacks_again(any_repair):
    any_repair.admin.run_scenario("bundle-unpack-failed")
    failed = uids(any_repair, kinds.JOB, "olm") | uids(any_repair, kinds.CONFIG_MAP, "olm")

    any_repair.fix("bundle-unpack-failed")

    assert any_repair.admin.installed(POSTGRES)
    assert failed.isdisjoint(uids(any_repair, kinds.JOB, "olm") | uids(any_repair, kinds.CONFIG_MAP, "olm"))


def test_the_job_of_another_bundle_is_kept(repair):
    repair.admin.install("postgres-operator", "reports", channel="stable-5.5.1")
    other = uids(repair, kinds.JOB, "olm")
    repair.admin.run_scenario("bundle-unpack-failed")
    repair.fix("bundle-unpack-failed")
    assert other < uids(repair, kinds.JOB, "olm")


def test_on_old_olm_the_failed_plan_goes_too():
    repair = in_memory("bundle-unpack-failed")
    admin, key = repair.admin, Key(kinds.INSTALL_PLAN, "databases", "install-old")
    admin.ensure(manifest(*key, spec={"approved": True, "clusterServiceVersionNames": ["postgres-operator.v5.6.0"]}))
    failure = {"type": "BundleLookupFailed", "status": "True", "reason": "DeadlineExceeded"}
    lookup = {"identifier": "postgres-operator.v5.6.0", "conditions": [failure]}
    admin.cluster.patch(key, {"status": {"phase": "Failed", "bundleLookups": [lookup]}}, status=True)
    waits = {"state": "UpgradePending", "currentCSV": lookup["identifier"], "installPlanRef": {"name": key.name}}
    admin.cluster.patch(POSTGRES, {"status": waits | {"conditions": None}}, status=True)

    repair.fix("bundle-unpack-failed")

    assert admin.cluster.get(key) is None
    assert admin.installed(POSTGRES)


def test_the_only_failed_job_is_not_taken_for_this_operators(propose):
    status = {"conditions": [b.condition("Failed")]}
    job = b.obj(kinds.JOB, "unpack", "olm", labels={names.UNPACK_JOB: "unpack"}, status=status)
    with pytest.raises(ChoiceNeeded, match="Which failed Job"):
        propose("retry-unpack", b.subscription(), job, subscription=b.subscription())
