from console.model.findings import Severity
from console.model.silence import Silence
from tests.builders import copy_of, csv, namespace, operator_group, subscription, with_uid
from tests.observed import Observed, dumped

CYCLE = csv("a.v1.0.0", "x", replaces="a.v1.0.0")


def codes(snapshot):
    return [finding.code for finding in snapshot.findings]


def test_a_namespace_limits_findings_and_trees():
    snapshot = dumped(CYCLE, csv("b.v1.0.0", "y"), namespace="y").snapshot()
    assert not snapshot.findings
    assert [root.key.name for root in snapshot.forest.roots] == ["b.v1.0.0"]


def test_a_namespace_hears_of_a_fault_elsewhere_that_concerns_it():
    documents = (csv(), operator_group(), copy_of(csv(), "a"), namespace("a"), namespace("b"))
    assert codes(dumped(*documents, namespace="b").snapshot()) == ["copied-csv-missing"]
    assert codes(dumped(*documents, namespace="a").snapshot()) == []


def test_a_silenced_finding_is_listed_and_does_not_fail():
    snapshot = dumped(CYCLE, silences=[Silence(code="replaces-cycle", name="a.*", reason="known")]).snapshot()
    assert [finding.silenced for finding in snapshot.findings] == ["known"]
    assert not snapshot.fails(Severity.WARNING)


def test_a_silence_for_another_object_changes_nothing():
    assert (
        dumped(CYCLE, silences=[Silence(code="replaces-cycle", name="b", reason="-")]).snapshot().fails(Severity.ERROR)
    )


def test_a_fault_that_came_and_went_between_two_looks_is_kept_as_resolved():
    parent = subscription("parent")
    child = subscription("child", owners=[with_uid(parent, "old")])
    observed = Observed(parent).add(child).wait(60).delete(child).wait(60)
    assert [finding.active for finding in observed.ever("stale-owner-uid")] == [False]
    assert not observed.snapshot().fails(Severity.ERROR)
