"""What a run leaves on disk, and the sample of each released format."""

import shutil
import stat
from pathlib import Path

import pytest
import yaml

from console.engine.archive import runs_folder
from console.engine.backup import HEADER
from console.engine.identity import mark
from console.engine.journal import read_journal
from console.engine.steps import SetEnv, singles
from console.model import kinds
from tests.command import run, run_json
from tests.remedies.dancing import HOME, dance, install
from tests.remedies.fixture import in_memory

SAMPLES = Path(__file__).parents[1] / "samples" / "runs-v1"


@pytest.fixture
def stored():
    return shutil.copytree(SAMPLES, runs_folder(demo=False))


def test_the_samples_of_format_1_have_each_of_its_nine_step_types():
    journals = [read_journal(each) for each in SAMPLES.iterdir()]
    steps = (step for journal in journals for leg in journal.attempts for _, step in singles(leg.plan.steps))
    assert len(set(map(type, steps))) == 9
    assert all(journal.backup.read_text().startswith(HEADER) for journal in journals)


def test_the_runs_of_version_1_open_whole(stored):
    listed = run_json("runs", "list")
    assert sorted((each["remedy"], each["status"]) for each in listed) == [
        ("dance", "undone"),
        ("settle-condition-name", "cured"),
    ]
    for each in listed:
        writes = run_json("runs", "show", each["id"])["writes"]
        assert len(writes) == (stored / each["id"] / "journal.jsonl").read_text().count('"wrote":true')
        assert run("runs", "show", each["id"], "-o", "markdown").stdout.startswith("# Repair report")
        assert run("tree", "--from", each["backup"]).exit_code == 0


def test_a_journal_that_was_cut_off_is_unfinished_and_a_broken_one_is_named(stored):
    cut, broken = (each / "journal.jsonl" for each in sorted(stored.iterdir()))
    cut.write_bytes(cut.read_bytes()[:-20])
    broken.write_text('{"entry":"opened","version":99}\n')
    result = run("runs", "list")
    assert "unfinished" in result.stdout
    assert "has format 99" in result.stderr


def test_only_the_user_can_read_a_run_and_its_report_masks_variables():
    repair = in_memory()
    olm = repair.admin
    olm.install("etcd", HOME, channel="stable-0.9.2", config={"env": [{"name": "API_KEY", "value": "hunter2"}]})
    journal = dance(repair, kinds.Key(kinds.SUBSCRIPTION, HOME, "etcd")).journal
    modes = {stat.S_IMODE(each.stat().st_mode) for each in (journal.folder, *journal.folder.iterdir())}
    assert modes == {0o700, 0o600}
    assert "hunter2" in journal.backup.read_text()
    report = run("runs", "show", "--demo", "-o", "markdown").stdout
    assert "API_KEY" in report
    assert "hunter2" not in report


def test_undo_gives_back_a_label_that_has_no_value():
    repair = in_memory("copied-csv-adopted")
    repairs = repair.repairs
    (finding,) = (each for each in repair.session.snapshot().findings if each.active)
    journal = repair.execute(repairs.propose(finding)).journal
    assert all("" in each["metadata"]["labels"].values() for each in yaml.safe_load_all(journal.backup.read_text()))
    assert repair.execute(repairs.propose_undo(journal)).ok
    repair.session.watch_for(30)
    assert repair.session.snapshot().finding(finding.id).active


def test_kubectl_applies_the_backup(olm, clean_apiserver, server_repair):
    subscription, _ = install(olm, "webhook")
    journal = dance(server_repair, subscription).journal
    applied = clean_apiserver.kubectl("apply", "--dry-run=server", "-o", "name", "-f", str(journal.backup))
    for kind in ("subscription", "clusterserviceversion", "clusterrolebinding", "validatingwebhookconfiguration"):
        assert f"{kind}." in applied


def test_a_run_of_version_1_that_was_killed_is_resumed_and_then_undone(tmp_path):
    repair = in_memory("condition-name-flapping")
    repair.finding("condition-name-flapping")
    folder = shutil.copytree(min(SAMPLES.iterdir()), tmp_path / "runs" / "killed")
    sample, path = read_journal(folder), folder / "journal.jsonl"
    text = "".join(path.read_text().splitlines(keepends=True)[:3])  # Up to the start of its first step.
    text = text.replace(sample.opened.identity.uid, mark(repair.cluster, repair.repairs.source, ""))
    for target in (step.target for step in sample.plan.steps):
        text = text.replace(target.uid, repair.admin.read(target.key, "metadata.uid"))
    path.write_text(text)

    resumed = repair.execute(repair.repairs.propose_resume(read_journal(folder)))
    assert (resumed.ending, repair.active("condition-name-flapping")) == ("cured", [])
    undo = repair.repairs.propose_undo(resumed.journal)
    assert [type(step) for step in undo.plan.steps][:1] == [SetEnv]
    assert repair.execute(undo).ending in ("undone", "not-undone")


def test_the_runs_from_real_olm_open_whole(shared_data):
    shutil.copytree(shared_data / "real-olm" / "runs", runs_folder(demo=False))
    listed = run_json("runs", "list")
    assert len(listed) == len(list((shared_data / "real-olm" / "runs").iterdir()))
    for entry in listed:
        journal = (runs_folder(demo=False) / entry["id"] / "journal.jsonl").read_text()
        assert len(run_json("runs", "show", entry["id"])["writes"]) == journal.count('"wrote":true')
        assert run("runs", "show", entry["id"], "-o", "markdown").stdout.startswith("# Repair report")


def test_the_runs_of_version_2_open_whole():
    folder = shutil.copytree(SAMPLES.with_name("runs-v2"), runs_folder(demo=False))
    listed = run_json("runs", "list")
    assert sorted((entry["remedy"], entry["status"]) for entry in listed) == [
        ("relink", "undone"),
        ("upgrade", "cured"),
    ]
    for entry in listed:
        writes = run_json("runs", "show", entry["id"])["writes"]
        assert len(writes) == (folder / entry["id"] / "journal.jsonl").read_text().count('"wrote":true')
