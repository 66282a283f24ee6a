"""The simulator and the checks, through the real pipeline."""

import time
from contextlib import suppress
from types import SimpleNamespace

import pytest

from console.demo.names import SCENARIOS
from console.demo.packages import CHILDREN
from console.demo.source import EMPTY, DemoSource
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.events import Change
from console.model.findings import Severity
from console.model.kinds import Key
from console.session.session import Session
from console.sources.live.source import LiveSource
from tests.demo import manual_fixes
from tests.demo.manual_fixes import BROKER, PARENT

FIVE = {"stale-owner-uid", "condition-name-flapping", "replaces-cycle", "copied-csv-adopted", "copied-csv-missing"}


def opened(scenario):
    session = Session(DemoSource(scenario, realtime=False))
    session.load()
    return session


def active(session):
    return [finding for finding in session.snapshot().findings if finding.active]


def roots(session):
    """Information, such as an Operator that its CRD keeps alive, is no alarm."""
    return {
        finding.code for finding in active(session) if not finding.caused_by and finding.severity is not Severity.INFO
    }


@pytest.fixture
def live(olm, apiserver):
    session = Session(LiveSource(connect(ConnectOptions(kubeconfig=str(apiserver.kubeconfig)))))
    session.load()
    yield session
    session.close()


@pytest.mark.parametrize("scenario", sorted(set(SCENARIOS) - {"healthy", "upgrades", "patch-night", "extensions"}))
def test_a_scenario_shows_its_code_and_no_other_root_cause(scenario):
    session = opened(scenario)
    assert scenario in {finding.code for finding in active(session)}
    assert roots(session) <= {"stale-owner-uid" if scenario == "recreate-loop" else scenario}


def test_the_healthy_scenario_has_never_had_a_finding():
    assert opened("healthy").snapshot().findings == ()


def test_the_default_demo_shows_the_five_faults_and_still_does_after_the_install_timeouts():
    session = opened(None)
    assert roots(session) == FIVE
    session.watch_for(700)
    assert roots(session) == FIVE


@pytest.mark.parametrize(
    ("code", "cure"),
    [
        ("stale-owner-uid", manual_fixes.restart_parent),
        ("condition-name-flapping", manual_fixes.withdraw_old_condition),
        ("copied-csv-adopted", manual_fixes.disown_copies),
        ("copied-csv-missing", manual_fixes.resync_group),
    ],
)
def test_each_fault_of_the_default_demo_can_be_cured_while_olm_operator_hangs(code, cure):
    session = opened(None)
    cure(session.source.admin)
    session.watch_for(120)
    assert roots(session) == FIVE - {code}


def test_the_default_demo_can_be_cured_whole():
    session = opened(None)
    for step in (
        manual_fixes.remove_replaces,
        manual_fixes.restart_olm_operator,
        manual_fixes.restart_parent,
        manual_fixes.disown_copies,
    ):
        step(session.source.admin)
    manual_fixes.withdraw_old_condition(session.source.admin)
    session.watch_for(120)
    assert active(session) == []


def live_a_normal_life(olm, package, channel, targets):
    subscription = Key(kinds.SUBSCRIPTION, "home", package)
    olm.install(package, "home", channel=channel, targets=targets)
    olm.namespace("newcomer")
    olm.pause(3)
    olm.upgrade(subscription)
    olm.uninstall(subscription)
    olm.pause(3)


def alarms(session):
    return [finding for finding in session.snapshot().findings if finding.code != "operator-leftover"]


@pytest.mark.parametrize(
    ("package", "channel", "targets"),
    [
        ("etcd", "stable-0.9.2", ["home"]),
        ("cert-manager", "stable-1.14.2", None),
        ("gatekeeper", "stable-3.14.0", None),
        ("grafana-operator", "stable-5.8.0", ["home", "one", "two"]),
        ("postgres-operator", "stable-5.5.1", ["one"]),
    ],
)
def test_install_new_namespace_upgrade_and_uninstall_raise_nothing_at_any_moment(package, channel, targets):
    session = opened(EMPTY)
    live_a_normal_life(session.source.admin, package, channel, targets)
    session.watch_for(900)
    assert alarms(session) == []


def test_a_normal_life_raises_nothing_on_the_real_server(olm, live):
    live_a_normal_life(olm, "cert-manager", "stable-1.14.2", None)
    assert alarms(live) == []


def test_the_real_collector_loops_and_it_shows_at_the_third_recreation(olm, live):
    child, births = PARENT._replace(name=CHILDREN[0]), []

    def note_birth(event, store):
        if isinstance(event, Change) and event.type == "ADDED" and event.record.key == child:
            births.append(event.record.uid)

    def looping():
        return any((finding.code, finding.object.key) == ("recreate-loop", child) for finding in active(live))

    olm.install_family(PARENT.namespace)
    assert not looping()
    live.observe(note_birth)
    olm.runbook_dance(PARENT)
    olm.wait(lambda: len(births) >= 3, "the third re-creation")
    assert looping() and "stale-owner-uid" in roots(live)
    manual_fixes.restart_parent(olm)
    olm.installed(child)
    assert live.stored(child)["metadata"]["ownerReferences"][0]["uid"] == olm.read(PARENT, "metadata.uid")


def test_the_other_four_faults_appear_and_clear_in_one_session_on_the_real_server(olm, live):
    def skip_ahead(seconds):
        """Spares the test the minute for which a copy may be late, and a flap be silent."""
        live.source.clock = SimpleNamespace(now=lambda: time.time() + seconds)

    for scenario in ("copied-csv-adopted", "replaces-cycle", "condition-name-flapping", "copied-csv-missing"):
        olm.run_scenario(scenario)
        olm.world.csv_workers = 2
    four = FIVE - {"stale-owner-uid"}
    olm.wait(lambda: roots(live) >= four - {"copied-csv-missing"}, "three findings")
    skip_ahead(61)
    olm.wait(lambda: "copied-csv-missing" in roots(live), "the missing copy")
    olm.wait_for(Key(kinds.CSV, "checkout-v2", "argocd-operator.v0.10.1"), "status.reason", "Copied")
    for step in (
        manual_fixes.withdraw_old_condition,
        manual_fixes.disown_copies,
        manual_fixes.resync_group,
        manual_fixes.remove_replaces,
    ):
        step(olm)
    manual_fixes.restart_olm_operator(olm)
    olm.wait_for(BROKER, "status.phase", "Succeeded")
    olm.wait_until_gone(Key(kinds.CSV, "etcd", "etcdoperator.v0.9.2"))
    skip_ahead(180)
    with suppress(TimeoutError):
        olm.wait(lambda: not active(live), "every finding to clear", 30)
    assert active(live) == []
    assert {finding.code for finding in live.snapshot().findings} >= four
