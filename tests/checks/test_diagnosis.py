"""The framework, with checks made for the purpose."""

from console.analysis.timeouts import RACE
from console.checks.check import Cause, Symptom, check
from console.checks.diagnosis import Diagnosis
from console.checks.scopes import each
from console.graph.snapshot import FailedCheck
from console.model import kinds
from console.model.events import Covered, Read, Timing, change
from console.model.kinds import Key
from console.model.platform import Namespace
from console.state.store import Store
from tests.builders import NOW, namespace, subscription


def labelled(code, **symptom):
    """Fires on each namespace that has the label `code`."""

    @check(code, title="", meaning="", not_when="", fix="", needs=())
    def diagnose(view):
        runs.append(code)
        return [Symptom(each.ref, code, **symptom) for each in view.all(Namespace) if code in each.meta.labels]

    return diagnose


runs = []
KEY = Key(kinds.NAMESPACE, "", "a")


class Bench:
    def __init__(self, *checks, timing=Timing.LIVE):
        self.store = Store(timing)
        self.diagnosis = Diagnosis(checks, self.store)

    def label(self, second, *labels, age=3600):
        self.store.apply(change(NOW + second, "MODIFIED", namespace("a", age=age, labels=dict.fromkeys(labels, ""))))
        return self.at(second)

    def at(self, second):
        self.diagnosis.evaluate(NOW + second)
        return {finding.code: finding for finding in self.diagnosis.active.values()}


def test_an_old_state_is_a_finding_at_first_sight():
    assert "x" in Bench(labelled("x", grace=60)).label(0, "x")


def test_a_new_state_must_outlast_its_grace():
    bench = Bench(labelled("x", grace=60))
    assert not bench.label(0, "x", age=20)
    assert bench.diagnosis.due == NOW + 40
    assert "x" in bench.at(40)


def test_a_state_that_appears_under_watch_waits_for_other_watches_whatever_its_timestamps():
    bench = Bench(labelled("x", since=NOW - 3600))
    bench.label(0)
    assert not bench.label(10, "x")
    assert "x" in bench.at(10 + RACE)


def test_an_object_that_keeps_changing_does_not_put_its_finding_off():
    bench = Bench(labelled("x", grace=30))
    bench.label(0)
    for second in range(1, 31):
        assert not bench.label(second, "x", f"noise-{second}")
    assert "x" in bench.label(31, "x")


def test_a_snapshot_waives_only_the_short_grace():
    bench = Bench(labelled("short"), labelled("long", grace=60), timing=Timing.SNAPSHOT)
    assert list(bench.label(0, "short", "long", age=0)) == ["short"]
    assert [each.code for each in bench.diagnosis.pending.values()] == ["long"]


def test_a_chain_leads_to_its_root():
    found = Bench(
        labelled("leaf", causes=(Cause(KEY, ("middle",)),)),
        labelled("middle", causes=(Cause(KEY, ("root",)),)),
        labelled("root"),
    ).label(0, "leaf", "middle", "root")
    assert (found["leaf"].caused_by, found["leaf"].via) == (found["root"].id, found["middle"].id)


def test_causes_that_name_each_other_leave_one_root():
    found = Bench(labelled("x", causes=(Cause(KEY),)), labelled("y", causes=(Cause(KEY),))).label(0, "x", "y")
    assert sum(finding.caused_by is None for finding in found.values()) == 1


def test_a_consequence_waits_for_its_cause():
    bench = Bench(labelled("effect", causes=(Cause(KEY),)), labelled("cause", grace=60))
    assert not bench.label(0, "effect", "cause", age=30)
    assert len(bench.at(30)) == 2


def test_a_settled_cause_vouches_for_its_consequence():
    bench = Bench(labelled("effect", grace=300, causes=(Cause(KEY),)), labelled("cause"))
    assert len(bench.label(0, "effect", "cause", age=30)) == 2


def test_once_its_cause_is_cured_a_consequence_gets_time_to_recover():
    bench = Bench(labelled("effect", grace=60, causes=(Cause(KEY),)), labelled("cause"))
    bench.label(0, "effect", "cause")
    assert not bench.label(10, "effect")
    assert not bench.at(69)
    assert bench.at(70)["effect"].caused_by is None


def test_a_fallback_is_dropped_when_something_else_explains_it():
    assert list(Bench(labelled("fallback", unless=(Cause(KEY),)), labelled("x")).label(0, "fallback", "x")) == ["x"]


def test_during_a_gap_nothing_appears_and_nothing_clears():
    bench = Bench(labelled("before"), labelled("during"))
    bench.label(0, "before")
    bench.store.cover(Covered(NOW, kinds.NAMESPACE, None, Read.STALE))
    bench.label(1, "during")
    assert list(bench.at(600)) == ["before"]
    bench.store.cover(Covered(NOW, kinds.NAMESPACE, None, Read.COMPLETE))
    assert not bench.at(601)
    assert list(bench.at(601 + RACE)) == ["during"]


def test_a_check_runs_only_when_what_it_read_changes():
    bench = Bench(labelled("x"))
    bench.label(0)
    runs.clear()
    bench.store.apply(change(NOW, "ADDED", subscription()))
    bench.at(100)
    assert not runs
    bench.label(101, "other")
    assert runs == ["x"]


def test_a_check_that_crashes_is_named_and_the_others_go_on():
    broken = check("broken", title="", meaning="", not_when="", fix="", needs=())(lambda view: 1 / 0)
    bench = Bench(broken, labelled("x"))
    assert "x" in bench.label(0, "x")
    assert "ZeroDivisionError" in bench.diagnosis.failures[0].error


def test_a_check_that_crashes_keeps_its_findings_and_is_logged_until_it_recovers(caplog):
    def diagnose(view, subject):
        if "poison" in subject.meta.labels:
            raise KeyError("poison")
        return [Symptom(subject.ref, "")] if "x" in subject.meta.labels else []

    bench = Bench(check("x", title="", meaning="", not_when="", fix="", needs=(), scope=each(Namespace))(diagnose))
    assert "x" in bench.label(0, "x")
    assert "x" in bench.label(1, "poison")
    assert bench.diagnosis.failures == (FailedCheck("x", "Namespace a", "KeyError: 'poison'"),)
    assert "Traceback" in caplog.text
    assert not bench.label(2)
    assert not bench.diagnosis.failures
