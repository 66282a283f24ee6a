from console.model import kinds
from console.model.events import Read
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES
from console.model.record import Ref
from console.model.silence import Silence
from console.session.selection import select_findings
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


def finding(name, severity=Severity.ERROR, cause=None, **fields):
    links = {"caused_by": cause.id, "via": cause.id} if cause else {}
    return Finding(code="x", severity=severity, object=Ref(Key("Pod", "ns", name)), message="", **links, **fields)


def in_order(*findings):
    return "".join(found.object.key.name for found in select_findings(findings, None, (), ""))


def test_what_takes_an_operator_down_comes_first_then_errors_by_their_spread_then_the_rest():
    mild, wide = finding("y", Severity.WARNING), finding("w")
    findings = (
        finding("a", resolved=1.0, operator_down=True),
        finding("b", Severity.WARNING),
        finding("c"),
        *(wide, finding("x", cause=wide)),
        *(mild, finding("z", cause=mild, operator_down=True)),
    )
    assert in_order(*findings) == "yzwxcba"


def test_an_active_finding_is_never_folded_under_a_resolved_one():
    over = finding("a", resolved=1.0)
    first, _ = select_findings((over, finding("b", cause=over)), None, (), "")
    assert (first.object.key.name, first.caused_by) == ("b", None)


def test_a_namespace_counts_its_own_operators_and_not_those_that_are_copied_into_it():
    documents = (subscription(), csv(), copy_of(csv(), "a"), csv("b.v1.0.0", "a"))
    snapshot = dumped(*documents, namespace="a").snapshot()
    assert (len(snapshot.forest.roots), snapshot.operators) == (2, 1)


def test_reading_only_the_subscribed_packages_limits_no_check_but_a_refusal_does():
    observed = Observed(subscription(), csv(), read=RECORD_TYPES)
    assert not observed.cover(kinds.PACKAGE_MANIFEST, Read.PARTIAL).snapshot().limited
    assert observed.cover(kinds.PACKAGE_MANIFEST, Read.FORBIDDEN).snapshot().limited
