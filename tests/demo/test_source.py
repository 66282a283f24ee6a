import threading
from contextlib import closing

import pytest

from console.demo.documents import manifest
from console.demo.names import SCENARIOS
from console.demo.scenarios.definitions import DEFINITIONS
from console.demo.source import EMPTY, MANUAL_START, DemoSource
from console.model import kinds, names
from console.model.errors import CannotProceed, ReadOnly
from console.model.events import Change, Covered, Heartbeat, Opened, Read, Synced, Timing
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES, key_of


def started(scenario, **options):
    source, events = DemoSource(scenario, **{"realtime": False} | options), []
    source.start(events.append)
    return source, events


def log(source, namespace, selector, container="", **options):
    return list(source.logs(source.admin.pod(namespace, selector), container, **options))


def test_every_name_has_a_scenario():
    assert list(SCENARIOS) == list(DEFINITIONS)


def test_an_unknown_scenario_is_refused_with_those_that_exist():
    with pytest.raises(CannotProceed, match=r"no scenario 'nope'.*csv-unreferenced"):
        DemoSource("nope")


def test_the_past_is_whole_and_in_order_and_ends_now():
    source, (opened, *events) = started("stale-owner-uid")
    assert isinstance(opened, Opened) and (opened.info.type, opened.info.timing) == ("demo", Timing.LIVE)
    synced = next(index for index, event in enumerate(events) if isinstance(event, Synced))
    covered = {(event.kind, event.status) for event in events[:synced] if isinstance(event, Covered)}
    assert covered == {(kind, Read.COMPLETE) for kind in RECORD_TYPES}
    times = [event.time for event in events]
    assert times == sorted(times) and times[0] < MANUAL_START - 120
    assert events[-1] == Heartbeat(MANUAL_START) == Heartbeat(source.clock.now())


def test_the_events_add_up_to_what_the_cluster_holds():
    source, events = started(None)
    source.clock.sleep(7)
    held = {}
    for change in (event for event in events if isinstance(event, Change)):
        document = change.document()
        held[key_of(document)] = None if change.type == "DELETED" else document["metadata"]["resourceVersion"]
    listed = (document for kind in RECORD_TYPES for document in source.cluster.list(kind))
    assert {key: version for key, version in held.items() if version} == {
        key_of(document): document["metadata"]["resourceVersion"] for document in listed
    }


def test_two_runs_on_the_manual_clock_are_the_same():
    assert started("condition-name-flapping")[1] == started("condition-name-flapping")[1]


def test_a_write_is_emitted_before_it_returns_and_nothing_after_closing():
    source, events = started(EMPTY)
    source.cluster.create(manifest(kinds.NAMESPACE, "", "one"))
    assert events[-1].record.key == Key(kinds.NAMESPACE, "", "one")
    source.close()
    source.cluster.create(manifest(kinds.NAMESPACE, "", "two"))
    assert events[-1].record.name == "one"


def test_a_read_only_demo_has_its_fault_and_takes_no_write():
    source, _ = started("csv-unreferenced", readonly=True)
    assert source.cluster.list(kinds.SUBSCRIPTION, "etcd")
    with pytest.raises(ReadOnly):
        source.cluster.create(manifest(kinds.NAMESPACE, "", "one"))


def test_in_real_time_the_controllers_answer_a_write_by_themselves():
    answered = threading.Event()

    def emit(event):
        if isinstance(event, Change) and getattr(event.record, "resolved", None) == ("late",):
            answered.set()

    with closing(DemoSource(EMPTY)) as source:
        source.start(emit)
        source.admin.prepare("late")
        assert answered.wait(30)


def test_logs_tell_what_the_controllers_did():
    source, _ = started("stale-owner-uid")
    assert any("csv=odf-operator.v4.10.5" in line for line in log(source, "olm", "app=olm-operator"))
    assert any("created installplan" in line for line in log(source, "olm", "app=catalog-operator"))
    assert "ownerUID" in log(source, "openshift-storage", "name=odf-operator", "manager")[-1]


def test_only_a_container_that_has_restarted_has_a_previous_log():
    source, _ = started("catalog-unreachable")
    assert "level=fatal" in log(source, "olm", f"{names.CATALOG_POD}=community-operators", previous=True)[-1]
    with pytest.raises(CannotProceed, match="has not restarted"):
        log(source, "olm", "app=olm-operator", previous=True)
    with pytest.raises(CannotProceed, match="no longer exists"):
        source.logs(Key(kinds.POD, "olm", "gone"), "")


def test_a_followed_log_ends_when_it_is_closed():
    with closing(started(EMPTY, realtime=True)[0]) as source:
        stream = source.logs(source.admin.pod("olm", "app=olm-operator"), "olm-operator")
        lines = iter(stream)
        assert "log level info" in next(lines)
        stream.close()
        assert "starting workers" in list(lines)[-1]
