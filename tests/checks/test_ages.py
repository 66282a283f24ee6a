"""A finding's age is the fault's, and not the object's."""

from console.model import kinds
from console.reports.json_report import check_document
from tests.builders import NOW, ago, csv, subscription
from tests.checks import faults as t
from tests.observed import Observed, dumped, found


def test_a_fault_that_appears_under_watch_is_dated_by_the_watch():
    seen = Observed(t.labelled(), subscription()).wait(100).delete(subscription()).wait(200)
    assert [finding.since for finding in seen.active("csv-without-subscription")] == [NOW + 100]


def test_a_fault_that_nothing_dates_has_no_age():
    (finding,) = found("csv-without-subscription", t.labelled(), read=[kinds.SUBSCRIPTION])
    assert finding.since is None


def test_a_consequence_is_as_old_as_its_cause():
    down = (csv(deployments=["etcd-operator"]), t.unavailable(csv()), t.pod("ErrImagePull", age=90))
    findings = dumped(*down, t.webhook(), t.endpoints(0)).active()
    assert {finding.code: finding.since for finding in findings} == {
        "deployment-not-ready": NOW - 90,
        "webhook-unreachable": NOW - 90,
    }


def test_an_old_csv_whose_history_is_full_of_retries_is_not_dated_by_its_creation():
    past = [("Failed", "InstallCheckFailed", "install timeout", 60), ("Pending", "NeedsReinstall", "", 60)] * 10
    (finding,) = found("deployment-not-ready", t.waiting_csv(past=past, age=100 * 86400, phase_age=60))
    assert finding.since is None


def test_the_json_has_both_times():
    broken = (t.waiting_csv(), t.unavailable(csv()), t.pod("ErrImagePull", age=90))
    seen = Observed(*broken).wait(30).delete(*broken)
    (finding,) = check_document(seen.snapshot())["findings"]
    assert (finding["since"], finding["resolvedAt"]) == (ago(90), ago(-30))
