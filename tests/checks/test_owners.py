import pytest

from console.model import kinds
from console.model.events import Covered, Heartbeat, Opened, Read, SourceInfo, Synced, Timing, change
from console.session.pipeline import Pipeline
from tests.builders import (
    NOW,
    copy_of,
    csv,
    deployment,
    merged,
    obj,
    operator_condition,
    replica_set,
    subscription,
    with_uid,
)
from tests.observed import Observed, dumped, found

PARENT = subscription("parent", installed=None)
OLD_PARENT = with_uid(PARENT, "old-uid")


def child(*owners, uid=None):
    return subscription("child", installed=None, owners=owners, uid=uid)


def loop(observed, owner, times, gap=1.0):
    for number in range(times):
        incarnation = child(owner, uid=f"{observed.now}-{number}")
        observed.add(incarnation).wait(0.01).delete(incarnation).wait(gap)
    return observed


def test_a_stale_uid_is_found_on_the_child_with_both_uids():
    (finding,) = found("stale-owner-uid", PARENT, child(OLD_PARENT))
    assert finding.object.key.name == "child"
    assert "old-uid" in finding.evidence[0]
    assert PARENT["metadata"]["uid"] in finding.evidence[1]
    assert finding.remedies == ("restart-owner", "repoint-owner")


def test_a_matching_uid_is_healthy():
    assert not found("stale-owner-uid", PARENT, child(PARENT))


def test_an_input_without_uids_proves_nothing():
    assert not found("stale-owner-uid", with_uid(PARENT, None), child(OLD_PARENT))
    assert not found("stale-owner-uid", PARENT, child(with_uid(PARENT, None)))


def test_an_owner_of_another_group_is_not_mistaken_for_olms():
    knative = merged(OLD_PARENT, {"apiVersion": "messaging.knative.dev/v1"})
    assert not found("stale-owner-uid", PARENT, child(knative))
    assert not found("missing-owner", child(knative))


def test_a_stale_uid_is_found_all_the_way_down_an_operators_tree():
    workload = deployment(with_uid(csv(), "old-uid"))
    findings = found("stale-owner-uid", csv(), workload, replica_set(with_uid(workload, "older"), "x", 1))
    assert {each.object.key.kind for each in findings} == {kinds.DEPLOYMENT, kinds.REPLICA_SET}


def test_workloads_that_are_no_operators_are_left_alone():
    shop = obj(kinds.DEPLOYMENT, "shop")
    assert not found("stale-owner-uid", shop, replica_set(with_uid(shop, "old-uid"), "x", 1))


def test_a_shared_plan_may_keep_a_former_owner():
    neighbour = subscription("neighbour")
    plan = obj(kinds.INSTALL_PLAN, "install-1", owners=[OLD_PARENT, neighbour])
    assert not found("stale-owner-uid", PARENT, neighbour, plan)


def test_a_child_that_arrives_before_its_new_owner_is_no_fault():
    observed = Observed(csv()).add(deployment(with_uid(csv(), "new"))).wait(1).add(with_uid(csv(), "new")).wait(60)
    assert not observed.ever("stale-owner-uid")


def test_an_owner_that_is_gone_is_missing():
    (finding,) = found("missing-owner", child(PARENT))
    assert finding.related[0].key.name == "parent"


def test_an_owner_is_not_missing_if_another_lives_or_may_live():
    other = subscription("other")
    assert not found("missing-owner", other, child(PARENT, other))
    assert not found("missing-owner", child(PARENT, obj(kinds.CONFIG_MAP, "never-read")))


def test_an_owner_is_not_missing_if_its_kind_was_not_read():
    assert not found("missing-owner", deployment(csv()))


def test_a_child_that_is_being_deleted_needs_no_owner():
    assert not found(
        "missing-owner", merged(child(PARENT), {"metadata": {"deletionTimestamp": "2026-03-01T09:59:00Z"}})
    )


def test_the_garbage_collector_gets_time_after_an_uninstall():
    observed = Observed(csv(), deployment(csv())).delete(csv()).wait(20)
    assert not observed.ever("missing-owner")
    assert observed.wait(20).active("missing-owner")


def test_a_loop_shows_at_the_third_uid_with_the_stale_owner_as_its_root():
    observed = loop(Observed(PARENT), OLD_PARENT, 2)
    assert not observed.ever("recreate-loop")
    observed.add(child(OLD_PARENT, uid="third"))
    (root,), (consequence,) = observed.active("stale-owner-uid"), observed.active("recreate-loop")
    assert consequence.caused_by == root.id
    assert root.remedies == ("restart-owner",)


def test_a_looping_child_keeps_its_finding_and_its_row_while_it_is_absent():
    observed = loop(Observed(PARENT), OLD_PARENT, 4)
    (row,) = observed.snapshot().forest.roots[0].children
    assert (row.key.name, row.present, row.link.match) == ("child", False, "stale")
    assert {"stale-owner-uid", "recreate-loop"} <= {finding.code for finding in row.findings}


def test_one_delete_and_re_create_is_no_loop():
    observed = Observed(PARENT).delete(PARENT).add(with_uid(PARENT, "new")).wait(30)
    assert not observed.ever("recreate-loop")


def test_re_creations_far_apart_are_no_loop():
    assert not loop(Observed(PARENT), PARENT, 5, gap=45).ever("recreate-loop")


def test_a_loop_is_seen_as_changes_of_uid_too():
    observed = Observed(PARENT)
    for uid in "abc":
        observed.modify(child(uid=uid)).wait(1)
    assert observed.active("recreate-loop")


def test_a_loop_clears_soon_after_a_child_with_the_right_owner_survives():
    observed = loop(Observed(PARENT), OLD_PARENT, 5).add(child(PARENT, uid="last")).wait(4)
    assert not observed.active("recreate-loop")
    assert not observed.active("stale-owner-uid")
    assert observed.ever("recreate-loop")[0].resolved


def test_a_loop_of_unknown_cause_clears_after_a_quiet_minute():
    observed = loop(Observed(PARENT), PARENT, 3)
    assert observed.wait(30).active("recreate-loop")
    assert not observed.wait(31).active("recreate-loop")


def test_looping_copies_are_one_finding_on_their_original():
    observed = dumped(csv())
    for uid in "abc":
        observed.add(*(copy_of(csv(), name, uid=uid + name) for name in "xyz"))
    (finding,) = observed.active("recreate-loop")
    assert finding.object.key.namespace == "operators"
    assert len(finding.related) == 3


def test_copies_that_are_made_again_around_a_reinstall_are_no_loop():
    observed = Observed(csv(), copy_of(csv(), "x", uid="a")).delete(csv()).wait(1).add(with_uid(csv(), "new"))
    for uid in "bc":
        observed.wait(2).add(copy_of(csv(), "x", uid=uid))
    assert not observed.ever("recreate-loop")


def test_the_looping_children_of_one_stale_uid_have_one_root_and_another_uids_have_their_own():
    owners = {"a": OLD_PARENT, "b": OLD_PARENT, "c": OLD_PARENT, "d": with_uid(PARENT, "older-uid")}
    observed = Observed(PARENT)
    for turn in range(4):
        children = [subscription(name, installed=None, owners=[owners[name]], uid=f"{name}{turn}") for name in owners]
        observed.add(*children).wait(0.01).delete(*children).wait(1)
    first, second = (root for root in observed.snapshot().roots if root.code in ("stale-owner-uid", "recreate-loop"))
    assert (first.object.key.name, second.object.key.name) == ("a", "d")
    assert first.message.endswith("The same is true of b and c.")
    assert len(observed.active("stale-owner-uid")) == len(observed.active("recreate-loop")) == 4


def test_the_moment_in_which_olm_makes_a_deleted_csvs_condition_again_is_no_loop():
    owner = csv()
    seen = Observed(owner, operator_condition(owner)).delete(owner, operator_condition(owner))

    def churn(uids):
        for uid in uids:
            again = with_uid(operator_condition(owner, age=0), uid)
            seen.add(again).wait(0.3).delete(again).wait(0.3)

    churn("abcd")
    assert seen.wait(40).ever() == []
    churn("efg")
    assert seen.active("recreate-loop")


@pytest.mark.parametrize(("age", "reported"), [(3600, True), (9, False)])
def test_an_owner_that_was_made_between_two_lists_is_not_called_missing(age, reported):
    """The owners were listed first, and the child eight seconds later."""
    pipeline, owner = Pipeline(), obj(kinds.OPERATOR_CONDITION, "etcd.v1.0.0")
    role = obj(kinds.ROLE, "etcd.v1.0.0", owners=[owner], age=age)
    pipeline.apply(Opened(SourceInfo("cluster", "test", Timing.LIVE)))
    for kind in (kinds.SUBSCRIPTION, kinds.CSV, kinds.OPERATOR_CONDITION):
        pipeline.apply(Covered(NOW - 8, kind, None, Read.COMPLETE))
    for event in (change(NOW, "ADDED", role), Covered(NOW, kinds.ROLE, None, Read.COMPLETE), Synced(NOW)):
        pipeline.apply(event)
    assert [finding.code for finding in pipeline.snapshot().findings] == ["missing-owner"] * reported
    pipeline.apply(Heartbeat(NOW + 10))
    assert [finding.code for finding in pipeline.snapshot().findings] == ["missing-owner"]
