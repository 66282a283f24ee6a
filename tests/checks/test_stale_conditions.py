"""A condition is held against the objects: what they contradict is a note, and what they bear out an error."""

import pytest

from console.model import kinds
from tests.builders import HOME, condition, csv, operator_group
from tests.checks import faults as t
from tests.checks.faults import NEW, OLD
from tests.observed import Observed, dumped, found

NO_CATALOG = t.unsatisfiable(
    "no operators found from catalog community in namespace olm referenced by subscription etcd",
    "subscription etcd exists",
)
NO_CHANNEL = t.unsatisfiable(
    "no operators found in channel stable of package etcd in the catalog referenced by subscription etcd",
    "subscription etcd exists",
)
NEIGHBOUR = t.unsatisfiable(t.NO_PACKAGE, "subscription etdc exists")


@pytest.mark.parametrize(
    ("message", "others", "says"),
    [
        (t.MID_UPGRADE, [], f"CSV {NEW}, which the message names, no longer exists"),
        (t.UNREFERENCED, [], f"Subscription etcd now refers to {OLD}"),
        (NO_CATALOG, [t.catalog()], "exists and is READY"),
        (NO_CATALOG, [t.catalog(), t.manifest("vault")], "exists and is READY"),
        (NO_CHANNEL, [t.catalog(), t.manifest(stable=[OLD])], "offers channel stable"),
        (NO_CHANNEL.replace("stable", "alpha"), [], "no longer asks for channel alpha"),
        (t.DEAD_CATALOG, [t.catalog()], "olm/community is READY"),
        (NEIGHBOUR, [], "Subscription etdc, which the message names, no longer exists"),
    ],
)
def test_a_failure_that_is_over_is_only_a_note(message, others, says):
    (note,) = dumped(t.unresolved(message, installed=OLD), csv(), *others).active()
    assert (note.code, note.severity) == ("stale-condition", "info")
    assert says in note.message and "change-subscription" not in note.remedies


@pytest.mark.parametrize(
    ("message", "others"),
    [
        (NO_CATALOG, [t.catalog(name="other")]),
        (NO_CATALOG, [t.catalog(), t.manifest("vault", "other")]),
        (NO_CHANNEL, [t.catalog(), t.manifest(fast=[OLD])]),
        (NEIGHBOUR, [t.labelled("etdc.v1.0.0", "etdc")]),
    ],
)
def test_one_that_the_objects_bear_out_is_an_error(message, others):
    assert found("operator-not-in-catalog", t.unresolved(message, installed=OLD), csv(), *others)


def test_a_group_that_excludes_global_catalogs_is_why_a_ready_one_offers_nothing():
    group = operator_group(annotations={"olm.operatorframework.io/exclude-global-namespace-resolution": "true"})
    (finding,) = dumped(t.unresolved(NO_CATALOG, installed=OLD), csv(), t.catalog(), group).active()
    assert "OperatorGroup group excludes global catalogs" in finding.message


def test_the_words_that_follow_every_upgrade_are_not_even_noted_at_first():
    seen = Observed(t.subscribed(installed=NEW), csv(NEW)).modify(t.unresolved(t.MID_UPGRADE, installed=NEW))
    assert seen.wait(60).ever() == []
    assert [finding.code for finding in seen.wait(120).ever()] == ["stale-condition"]


def test_an_unpack_failure_is_over_once_a_later_plan_was_made():
    failed = condition("BundleUnpackFailed", message="Bundle unpacking failed - DeadlineExceeded")
    subscription = t.subscribed("etcd", HOME, failed, installed=OLD, plan="install-a")
    job = t.unpack_job("registry.example/acme/thing@sha256:1", age=900)
    (note,) = dumped(subscription, csv(), t.install_plan("Complete", age=600), job).active()
    assert note.code == "stale-condition"
    assert found("bundle-unpack-failed", subscription, csv(), t.install_plan("Complete"), job)


def test_a_failed_plan_that_was_deleted_does_not_outlive_the_operators_success():
    subscription = t.subscribed("etcd", HOME, condition("InstallPlanFailed", message="denied"), installed=OLD, plan="x")
    assert dumped(subscription, csv(), read=[kinds.INSTALL_PLAN]).active() == []


def test_evidence_does_not_call_a_csv_installed_that_is_gone():
    (finding,) = found("operator-not-in-catalog", t.unresolved(NO_CHANNEL, installed=OLD), read=[kinds.CSV])
    assert finding.operator_down and not any("stays installed" in line for line in finding.evidence)


def test_a_stale_failure_that_holds_up_an_upgrade_says_so_and_is_no_missing_edge():
    waiting = t.manifest(stable=[OLD, NEW, "etcd.v1.2.0"])
    (note,) = dumped(t.unresolved(t.MID_UPGRADE, installed=NEW), csv(NEW), waiting).active()
    assert note.remedies == ("clear-condition",) and "the upgrade of etcd is waiting" in note.advice
