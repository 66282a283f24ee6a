"""Slow is not stuck."""

import pytest

from console.model import kinds, names
from tests.builders import HOME, csv, namespace, operator_group, subscription
from tests.checks import faults as t
from tests.observed import Observed


def served_after(seconds, finished=30):
    """A CSV elsewhere, whose first status took this long."""
    past = [("Pending", "RequirementsUnknown", "", finished)]
    return t.csv_in("Succeeded", "", "", "other.v1.0.0", "elsewhere", past=past, age=finished + seconds)


GROUPS = (operator_group(), operator_group(namespace="elsewhere", targets=["elsewhere"]))
LATE = {
    "olm-stalled": (csv(phase=None, age=200),),
    "csv-stuck-deleting": (t.deleted(csv(), 200, names.CSV_FINALIZER),),
    "copied-csv-missing": (csv(age=200, phase_age=200), namespace(HOME), namespace("team"), *GROUPS),
    "upgrade-stuck": t.upgrade(t.csv_in("Pending", "RequirementsUnknown", name=t.NEW, phase_age=400), age=400),
}


def codes(seen):
    return {finding.code for finding in seen.active() if not finding.caused_by}


@pytest.mark.parametrize("code", LATE)
def test_what_is_late_behind_a_backlog_is_one_note_until_olm_stops_making_progress(code):
    seen = Observed(*LATE[code], served_after(40), read=[kinds.OLM_CONFIG])
    assert codes(seen) == {"olm-slow"}
    assert codes(seen.wait(240)) == {code}


@pytest.mark.parametrize("code", LATE)
def test_an_olm_that_serves_others_at_once_has_no_such_excuse(code):
    assert codes(Observed(*LATE[code], served_after(1), read=[kinds.OLM_CONFIG])) == {code}


def test_a_backlog_excuses_nothing_for_ever():
    assert "csv-stuck-deleting" in codes(Observed(t.deleted(csv(), 1000, names.CSV_FINALIZER), served_after(40)))


def test_a_backlog_does_not_delay_a_fault_that_is_not_olms():
    broken = (t.waiting_csv(), t.unavailable(csv()), t.pod("ImagePullBackOff"))
    assert "deployment-not-ready" in codes(Observed(*broken, served_after(40)))


def test_a_queue_that_has_grown_longer_is_still_a_backlog_while_olm_does_anything():
    waiting, other = csv(phase=None, age=400), csv("third.v1.0.0", "third", phase="Pending", phase_age=100)
    slow_long_ago = served_after(80, finished=450)
    assert "olm-stalled" not in codes(Observed(waiting, slow_long_ago, other))
    assert "olm-stalled" in codes(Observed(waiting, slow_long_ago))


@pytest.mark.parametrize(("plan_age", "code"), [(30, "olm-slow"), (400, "olm-stalled")])
def test_catalog_operator_is_slow_while_it_still_creates_plans(plan_age, code):
    plan = t.install_plan("Complete", namespace="elsewhere", age=plan_age)
    assert codes(Observed(subscription(installed="", age=300), plan)) == {code}
