"""Each faulty controller really produces its fault, and stops for the reason that the real one does."""

import pytest

from console.demo.controllers.installer import with_env
from console.demo.packages import CHILDREN
from console.demo.variants import Variant
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.olm.v0.condition_name import wrong_containers
from tests.demo import manual_fixes
from tests.demo.manual_fixes import BROKER, PARENT

OCS = PARENT._replace(name="ocs-operator")


def child_uids(olm, seconds=30):
    uids = set()
    for _ in range(seconds * 25):
        olm.clock.sleep(0.04)
        uids.add(olm.read(OCS, "metadata.uid"))
    return uids - {""}


def test_the_runbooks_dance_loops_until_the_parents_pod_restarts(memory_olm):
    olm = memory_olm
    olm.run_scenario("stale-owner-uid")
    assert len(child_uids(olm)) >= 8
    manual_fixes.restart_parent(olm)
    for child in CHILDREN:
        olm.installed(PARENT._replace(name=child))
    assert len(child_uids(olm)) == 1
    assert parse_record(olm.cluster.get(OCS)).meta.owners[0].uid == olm.read(PARENT, "metadata.uid")


def test_a_parent_that_looks_its_subscription_up_survives_the_runbooks_dance(memory_olm):
    olm = memory_olm
    olm.install_family(PARENT.namespace, keeps_uid=False)
    uid = olm.read(OCS, "metadata.uid")
    olm.runbook_dance(PARENT)
    assert child_uids(olm) == {uid}
    assert parse_record(olm.cluster.get(OCS)).meta.owners[0].uid == olm.read(PARENT, "metadata.uid")


def test_a_flapping_upgrade_ends_only_when_the_old_condition_lets_go(memory_olm):
    olm = memory_olm
    olm.run_scenario("condition-name-flapping")
    old = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.2")
    olm.pause(400)
    assert olm.read(old, "status.phase") == "Replacing"
    manual_fixes.withdraw_old_condition(olm)
    olm.wait_until_gone(old)


def test_a_condition_name_that_is_set_by_hand_outlives_the_rollout(memory_olm):
    olm = memory_olm
    olm.run_scenario("condition-name-wrong")
    key = Key(kinds.DEPLOYMENT, "etcd", "etcd-operator")
    assert len(wrong_containers(parse_record(olm.cluster.get(key)))) == 3
    containers = olm.cluster.get(key)["spec"]["template"]["spec"]["containers"]
    named = [
        with_env(container, {"name": names.CONDITION_NAME, "value": "etcdoperator.v0.9.4"}) for container in containers
    ]
    olm.cluster.patch(key, {"spec": {"template": {"spec": {"containers": named}}}})
    olm.pause(60)
    assert not wrong_containers(parse_record(olm.cluster.get(key)))


def test_olm_operator_stays_hung_after_the_cycle_is_gone_until_its_pod_restarts(memory_olm):
    olm = memory_olm
    olm.run_scenario("replaces-cycle")
    manual_fixes.remove_replaces(olm)
    olm.prepare("etcd")
    olm.subscribe("etcd", "etcd")
    olm.pause(120)
    bystander = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0")
    assert olm.cluster.get(bystander)
    assert (olm.read(BROKER, "status.phase"), olm.read(bystander, "status.phase")) == ("Pending", "")
    manual_fixes.restart_olm_operator(olm)
    olm.wait_for(BROKER, "status.phase", "Succeeded")
    olm.wait_for(bystander, "status.phase", "Succeeded")


def test_a_restart_alone_hangs_olm_operator_again(memory_olm):
    memory_olm.run_scenario("replaces-cycle")
    manual_fixes.restart_olm_operator(memory_olm)
    memory_olm.pause(120)
    assert memory_olm.read(BROKER, "status.phase") == "Pending"


@pytest.mark.parametrize("faulty", [False, True])
def test_only_the_faulty_variant_lets_an_operator_list_a_copy(memory_olm, faulty):
    olm = memory_olm
    if faulty:
        olm.enable(Variant.COPIES_LABELS, "gitops")
    copy = olm.install("argocd-operator", "gitops", targets=None)._replace(namespace="operators")
    operator = parse_record(olm.cluster.get(Key(kinds.OPERATOR, "", "argocd-operator.gitops")))
    assert olm.cluster.get(copy)
    assert (copy in operator.components) == faulty
