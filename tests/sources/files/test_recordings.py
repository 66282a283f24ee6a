import gzip
import json

import pytest

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Change, Heartbeat, Synced, Timing
from tests.builders import HOME, NOW, csv, obj, subscription, with_uid
from tests.files import Loaded, as_lines, as_yaml, event, listed, saved

LOOP = [
    event(second + lag, type, with_uid(subscription("child"), f"uid-{second}"))
    for second in range(10, 14)
    for lag, type in ((0, "ADDED"), (0.5, "DELETED"))
]
EVENTS = [event(0, "ADDED", subscription()), event(1, "ADDED", csv()), *LOOP]
FORMS = {
    "lines": as_lines(*EVENTS),
    "gzip": gzip.compress(as_lines(*EVENTS).encode()),
    "powershell": as_lines(*EVENTS).replace("\n", "\r\n").encode("utf-16"),
    "indented": "\n".join(json.dumps(each, indent=4) for each in EVENTS),
    "array": json.dumps(EVENTS),
    "yaml": as_yaml(*EVENTS),
    "warning and blank lines": "Warning: deprecated\n\n" + as_lines(*EVENTS).replace("\n", "\n\n"),
    "bookmarks and errors": as_lines(
        event(0, "BOOKMARK", {"kind": "Subscription"}), *EVENTS, event(13, "ERROR", {"kind": "Status"})
    ),
}


def synced_after(loaded):
    return sum(isinstance(each, Change) for each in loaded.events[: loaded.events.index(*loaded.of_type(Synced))])


@pytest.mark.parametrize("form", FORMS)
def test_bare_events_show_a_fault_over_time(tmp_path, form):
    loaded = Loaded(saved(tmp_path / "events", FORMS[form]))
    assert "recreate-loop" in {finding.code for finding in loaded.snapshot.findings}
    assert (loaded.snapshot.source.type, loaded.snapshot.source.timing) == ("recording", Timing.RECORDED)
    assert (synced_after(loaded), loaded.of_type(Synced)) == (2, [Synced(NOW + 1)])
    assert loaded.events[-1] == Heartbeat(NOW + 13.5)
    assert not loaded.notices


def test_the_first_view_ends_at_the_first_other_event(tmp_path):
    events = [*EVENTS[:2], event(1.1, "MODIFIED", csv()), event(1.2, "ADDED", csv("b.v1"))]
    assert synced_after(Loaded(saved(tmp_path / "events", as_lines(*events)))) == 2


def test_a_kind_seen_in_any_event_counts_as_watched(tmp_path):
    loaded = Loaded(saved(tmp_path / "events", as_lines(*EVENTS, event(20, "ADDED", obj(kinds.POD, "late")))))
    assert loaded.coverage(kinds.POD) == {None: "partial", HOME: "complete"}
    assert loaded.coverage(kinds.DEPLOYMENT) == {None: "not-collected"}


def test_kubectls_watch_output_is_timed_by_its_objects(tmp_path):
    ages = [("ADDED", "a", 900), ("ADDED", "b", 60), ("DELETED", "a", 900), ("ADDED", "a", 10)]
    events = [event(None, type, subscription(name, age=age)) for type, name, age in ages]
    loaded = Loaded(saved(tmp_path / "watch.json", as_lines(*events)))
    assert [NOW - each.time for each in loaded.of_type(Change)] == [900, 60, 60, 10]
    assert (synced_after(loaded), loaded.snapshot.source.timing) == (2, Timing.RECORDED)
    assert Loaded(saved(tmp_path / "still.json", as_lines(*events[:2]))).snapshot.source.timing is Timing.SNAPSHOT


@pytest.mark.parametrize("form", ["lines", "gzip", "indented"])
def test_a_recording_that_is_cut_off_opens_up_to_the_cut(tmp_path, form):
    loaded = Loaded(saved(tmp_path / "events", FORMS[form][:-30]))
    assert 2 < len(loaded.of_type(Change)) < len(EVENTS)
    assert "cut off" in loaded.notices
    assert len(loaded.snapshot.notices) == 1


def test_a_damaged_line_is_named_and_its_kind_is_no_longer_vouched_for(tmp_path):
    text = as_lines(EVENTS[0]) + as_lines(EVENTS[1])[:150] + "\n" + as_lines(event(1, "ADDED", csv("b.v1")), *LOOP)
    loaded = Loaded(saved(tmp_path / "events", text))
    assert "Line 2 of" in loaded.notices
    assert len(loaded.of_type(Change)) == len(EVENTS)
    assert loaded.coverage(kinds.CSV) == {None: "partial"}


def test_watches_of_several_kinds_and_a_dump_play_as_one(tmp_path):
    loaded = Loaded(
        saved(tmp_path / "subscriptions", as_lines(EVENTS[0], *LOOP)),
        saved(tmp_path / "csvs", as_lines(EVENTS[1], event(11.2, "MODIFIED", csv(phase="Failed")))),
        saved(tmp_path / "dump", as_yaml(listed(obj(kinds.OPERATOR_GROUP, "group")))),
    )
    times = [each.time for each in loaded.of_type(Change)]
    assert (times, len(times), synced_after(loaded)) == (sorted(times), 12, 3)
    assert loaded.coverage(kinds.OPERATOR_GROUP)[HOME] == loaded.coverage(kinds.CSV)[HOME] == "complete"


def test_a_recording_of_nothing_that_is_read_is_refused(tmp_path):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}}
    with pytest.raises(CannotProceed, match=r"no Kubernetes objects in .* that olmconsole reads"):
        Loaded(saved(tmp_path / "events", as_lines(event(0, "ADDED", secret))))


def test_a_later_version_of_the_format_is_refused(tmp_path):
    with pytest.raises(CannotProceed, match="version 2"):
        Loaded(saved(tmp_path / "events", as_lines({"format": "olmconsole-recording", "version": 2}, *EVENTS)))
