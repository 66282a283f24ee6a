import pytest

from console.checks.workloads.condition_name_flapping import is_flapping
from console.model import kinds
from console.model.events import Read, Timing
from tests.builders import csv, deployment, merged, operator_condition, pod_template, replica_set
from tests.checks.faults import pod, unavailable
from tests.observed import Observed, dumped, found

A, B = "etcd.v0.9.2", "etcd.v0.9.4"
OLD, NEW = csv(A, phase="Replacing"), csv(B, phase="Installing", replaces=A)
UPGRADE = (OLD, NEW, operator_condition(OLD), operator_condition(NEW))
SETTLED = (csv(B), operator_condition(NEW))
FLAPPING, WRONG = "condition-name-flapping", "condition-name-wrong"


def swing(observed, *values, gap=2):
    for value in values:
        observed.wait(gap).modify(deployment(NEW, value, value, value))
    return observed


def revisions(workload):
    return replica_set(workload, A, 1, 3, 5), replica_set(workload, B, 2, 4, 6)


@pytest.mark.parametrize(
    ("values", "flapping"),
    [
        ("ABAB", True),
        ("A-A-", True),
        ("-A-A-", True),
        ("ABCAB", True),
        ("AB", False),
        ("ABA", False),
        ("ABCD", False),
        ("-A-B-C", False),
        ("-A-B-A", False),
        ("ABABC", False),
        ("A", False),
        ("", False),
    ],
)
def test_flapping_is_two_returns(values, flapping):
    assert is_flapping([value.strip("-") for value in values]) is flapping


def test_a_watched_flap_shows_the_sequence_the_rate_the_rival_and_the_right_value():
    (finding,) = swing(Observed(*UPGRADE, deployment(NEW, A, A, A)), B, A, B, A).active(FLAPPING)
    assert [strip.container for strip in finding.strips] == ["c0", "c1", "c2"]
    assert finding.strips[0].values == (A, B, A, B, A)
    assert finding.strips[0].right == B
    assert [ref.key.name for ref in finding.related] == [A]
    assert "4 changes were seen in 6 seconds (30 a minute)." in finding.evidence


def test_a_swing_between_a_name_and_nothing_is_a_flap():
    assert swing(Observed(*SETTLED, deployment(NEW, B, B, B)), None, B, None).active(FLAPPING)


def test_an_upgrade_and_a_rollback_are_no_flap():
    assert not swing(Observed(*UPGRADE, deployment(NEW, A, A, A)), B, A).ever(FLAPPING)


def test_rollbacks_far_apart_are_no_flap():
    assert not swing(Observed(*UPGRADE, deployment(NEW, A, A, A)), B, A, B, A, gap=600).ever(FLAPPING)


def test_a_flap_clears_quickly_once_the_rival_is_gone_and_slowly_while_it_stays():
    observed = swing(Observed(*UPGRADE, deployment(NEW, A, A, A)), B, A, B)
    assert observed.wait(30).active(FLAPPING)
    assert not observed.delete(operator_condition(OLD)).active(FLAPPING)


def test_replica_set_revisions_prove_a_flap_in_a_snapshot():
    (finding,) = found(FLAPPING, *UPGRADE, deployment(NEW), *revisions(deployment(NEW)))
    assert finding.strips[0].values == (A, B) * 3


def test_the_revisions_of_a_flap_that_was_cured_prove_nothing():
    assert not found(FLAPPING, *SETTLED, deployment(NEW), *revisions(deployment(NEW)))


def test_old_revisions_prove_nothing_on_a_live_cluster():
    observed = Observed(*UPGRADE, deployment(NEW), *revisions(deployment(NEW)), timing=Timing.LIVE)
    assert not observed.active(FLAPPING)


def test_the_revisions_of_one_rollback_are_no_flap():
    workload = deployment(NEW)
    assert not found(FLAPPING, *UPGRADE, workload, replica_set(workload, B, 1, 3), replica_set(workload, A, 2))


@pytest.mark.parametrize("bad", [A, None])
def test_one_wrong_container_is_enough(bad):
    (finding,) = found(WRONG, *SETTLED, deployment(NEW, B, bad, B))
    assert [line for line in finding.evidence if line.startswith("Container")] == [
        f"Container c1 has {bad or 'no such variable'}."
    ]


def test_a_value_from_elsewhere_is_wrong():
    variable = {"name": "OPERATOR_CONDITION_NAME", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}
    assert found(WRONG, *SETTLED, deployment(NEW, None, env=[variable]))


def test_init_containers_need_no_value():
    workload = merged(deployment(NEW), {"spec": {"template": {"spec": {"initContainers": [{"name": "init"}]}}}})
    assert not found(WRONG, *SETTLED, workload)


def test_a_cluster_without_operator_conditions_needs_no_value():
    assert not found(WRONG, csv(B), deployment(NEW, None))
    observed = Observed(csv(B), deployment(NEW, B)).cover(kinds.OPERATOR_CONDITION, Read.NOT_INSTALLED)
    assert not observed.modify(deployment(NEW, A)).wait(600).ever(WRONG)


def test_the_value_may_follow_its_new_owner_a_little_later():
    observed = Observed(*UPGRADE, deployment(OLD)).modify(deployment(NEW, A)).wait(30).modify(deployment(NEW, B))
    assert not observed.wait(120).ever(WRONG)


def test_a_wrong_value_during_a_flap_is_its_consequence():
    observed = Observed(*SETTLED, deployment(NEW, B, B, B))
    swing(observed, None, B, None).wait(10)
    assert observed.active(WRONG)[0].caused_by == observed.active(FLAPPING)[0].id


@pytest.mark.parametrize(("value", "root"), [(B, "deployment-not-ready"), (A, FLAPPING)])
def test_a_pod_that_crashes_with_the_right_value_is_the_cause_of_the_flap(value, root):
    workload = unavailable(NEW)
    crashing = merged(pod("CrashLoopBackOff", ended="Error"), {"spec": pod_template(value)["spec"]})
    current = replica_set(workload, B, 2, 4, 6, name="etcd-operator-5d8")
    findings = dumped(*UPGRADE, workload, revisions(workload)[0], current, crashing)
    pair = [*findings.active(FLAPPING), *findings.active("deployment-not-ready")]
    assert (len(pair), [finding.code for finding in pair if not finding.caused_by]) == (2, [root])
