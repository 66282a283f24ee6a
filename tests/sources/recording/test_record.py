import json
import signal
from pathlib import Path

import pytest
from msgspec import structs

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Change, Heartbeat, SourceInfo, Synced, Timing
from console.sources.recording.retention import Retention
from console.sources.recording.writer import RecordingWriter, recording_name
from tests.apiserver.waiting import eventually
from tests.builders import HOME, NOW, csv, operator_group, subscription, with_uid
from tests.command import as_dump, run, run_json
from tests.files import Loaded, as_lines, event, saved
from tests.programs import SCRIPTS, running

SAMPLE = Path(__file__).parents[2] / "samples" / "recording-v1.jsonl"
WITH_ENV = subscription(spec={"config": {"env": [{"name": "DB_PASS", "value": "hunter2"}]}})


def findings(path):
    return {(each["id"], each["state"]) for each in run_json("check", "--from", path)["findings"]}


def test_a_recording_of_version_1_still_opens():
    loaded = Loaded(SAMPLE)
    assert (loaded.snapshot.source.name, loaded.snapshot.time) == ("prod", NOW + 45)
    assert loaded.coverage(kinds.POD) == {HOME: "forbidden"}
    assert loaded.snapshot.notices == ("PackageManifests could not be read.",)
    assert "replaces-cycle" in {finding.code for finding in loaded.snapshot.findings}


@pytest.mark.parametrize("name", ["demo.jsonl", "demo.jsonl.gz"])
def test_a_recording_of_the_demo_shows_its_faults(tmp_path, name):
    path = tmp_path / name
    assert run("record", path, "--demo", "--for", "0s").exit_code == 0
    assert path.stat().st_mode & 0o777 == 0o600
    assert path.read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    loaded = Loaded(path)
    assert {"condition-name-flapping", "recreate-loop"} <= {finding.code for finding in loaded.snapshot.findings}
    assert not loaded.notices


def test_a_recording_of_a_dump_is_judged_as_the_dump(tmp_path):
    dump = saved(tmp_path / "dump", as_dump(WITH_ENV, csv(replaces="etcd.v1.0.0", phase="Pending", phase_age=0)))
    run("record", tmp_path / "masked", "--from", dump)
    run("record", tmp_path / "shown", "--from", dump, "--show-env")
    assert findings(tmp_path / "masked") == findings(dump) != set()
    assert ["hunter2" in (tmp_path / name).read_text() for name in ("masked", "shown")] == [False, True]


def test_a_file_is_neither_overwritten_nor_left_empty(tmp_path):
    earlier = saved(tmp_path / "earlier", "last night's incident")
    assert run("record", earlier, "--from", SAMPLE).exit_code == 2
    assert run("record", tmp_path / "new.gz", "--from", tmp_path / "missing").exit_code == 2
    assert run("record", tmp_path / "no" / "folder", "--from", SAMPLE).exit_code == 2
    assert (earlier.read_text(), list(tmp_path.iterdir())) == ("last night's incident", [earlier])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_a_message():
    result = run("record", "/dev/full", "--from", SAMPLE)
    assert (result.exit_code, "No space left" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["open.jsonl", "open.jsonl.gz"])
def test_all_that_was_written_opens_if_the_writer_dies(tmp_path, name):
    whole, writer = Loaded(SAMPLE), RecordingWriter(tmp_path / name)
    for each in whole.events:
        writer.write(each)
    cut = Loaded(tmp_path / name)
    writer.close()
    assert cut.of_type(Change) == whole.of_type(Change)
    assert "cut off" in cut.notices


def test_a_name_from_a_cluster_makes_a_plain_file_name():
    assert (
        recording_name(SourceInfo("dump", "../a b/api:6443", Timing.LIVE), 86400)
        == "olmconsole-a-b-api-6443-19700102-000000.jsonl.gz"
    )


def test_what_was_seen_is_saved_as_it_happened(tmp_path):
    retention = Retention()
    with pytest.raises(CannotProceed, match="nothing to save"):
        retention.save(tmp_path / "saved")
    seen = Loaded(SAMPLE, observers=[retention.observe])
    retention.save(tmp_path / "saved")
    again = Loaded(tmp_path / "saved")
    assert again.of_type(Change) == seen.of_type(Change)
    assert (
        structs.replace(again.snapshot, source=seen.snapshot.source, coverage=seen.snapshot.coverage) == seen.snapshot
    )
    assert all(again.coverage(kind) == seen.coverage(kind) for kind in kinds.KINDS)


def test_past_its_budget_the_oldest_events_fold_into_the_first_view(tmp_path):
    events = [event(0, "ADDED", csv()), event(0, "ADDED", operator_group()), event(1, "DELETED", operator_group())]
    events += [event(second, "MODIFIED", with_uid(subscription(), f"uid-{second}")) for second in range(2, 600)]
    retention = Retention(budget=4000)
    seen = Loaded(saved(tmp_path / "events", as_lines(*events)), observers=[retention.observe])
    retention.save(tmp_path / "saved")
    again = Loaded(tmp_path / "saved")
    assert again.records == seen.records
    assert 20 < len(again.of_type(Change)) < 200
    assert again.of_type(Synced)[0].time > NOW + 400
    assert again.of_type(Heartbeat)[-1].time == NOW + 599
    assert "merged into the initial state" in again.notices


def test_a_real_cluster_is_recorded_until_the_process_is_told_to_stop(clean_apiserver, tmp_path):
    server, path = clean_apiserver, tmp_path / "real.jsonl"
    server.apply(WITH_ENV)
    with running(SCRIPTS / "olmconsole", "record", path, "--kubeconfig", server.kubeconfig) as process:
        assert "Recording to" in process.stderr.readline()
        server.apply(subscription("later"))
        eventually(lambda: '"later"' in path.read_text(), "the new Subscription to be written")
        process.send_signal(signal.SIGTERM)
        assert process.wait(20) == 0
    text, loaded = path.read_text(), Loaded(path)
    assert json.loads(text.splitlines()[-1])["mark"] == "end"
    assert "hunter2" not in text
    assert server.cluster.server not in text
    assert {"etcd", "later"} <= set(loaded.names)
    assert loaded.coverage(kinds.SUBSCRIPTION) == {None: "complete"}
