"""What a run leaves on disk, and the sample of each released format."""

import shutil
import stat
from pathlib import Path
from random import Random

import pytest
import yaml

from console.engine.archive import runs_folder
from console.engine.backup import HEADER
from console.engine.identity import mark
from console.engine.journal import read_journal
from console.engine.steps import SetEnv, singles
from console.model import kinds
from console.operations.goals import UpgradeGoal
from tests.command import run, run_json
from tests.engine.trees import UserData
from tests.remedies.dancing import HOME, dance, install
from tests.remedies.fixture import in_memory, refusal
from tests.remedies.observers import Killed, Writes

SAMPLES = Path(__file__).parents[1] / "samples" / "runs-v1"
JAEGER = kinds.Key(kinds.SUBSCRIPTION, HOME, "jaeger")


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
    assert "has format version 99" in result.stderr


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


@pytest.mark.parametrize(("version", "number"), [("v2", 6), ("v3", 2), ("v4", 4)])
def test_the_runs_of_later_versions_open_whole(version, number):
    folder = shutil.copytree(SAMPLES.with_name(f"runs-{version}"), runs_folder(demo=False))
    listed = run_json("runs", "list")
    assert (len(listed), {entry["status"] for entry in listed} <= {"cured", "undone"}) == (number, True)
    for entry in listed:
        writes = run_json("runs", "show", entry["id"])["writes"]
        assert len(writes) == (folder / entry["id"] / "journal.jsonl").read_text().count('"wrote":true')
        assert run("runs", "show", entry["id"], "-o", "markdown").stdout.startswith("# Repair report")


def planned_by_version_2(repair, remedy):
    """The sample's cluster, made again with the same UIDs, and its journal as it was before the first step."""
    admin = repair.admin
    admin.install("jaeger", HOME, channel="stable-1.51.0", installPlanApproval="Manual")
    admin.wait_for(JAEGER, "status.currentCSV", admin.switch(JAEGER, "stable").name)
    admin.pause(5)
    if remedy == "rollback":
        assert repair.pursue(UpgradeGoal(JAEGER)).ok
        shutil.rmtree(runs_folder(demo=True))
    samples = map(read_journal, SAMPLES.with_name("runs-v2").iterdir())
    (sample,) = (found for found in samples if (found.plan.remedy, found.plan.subject) == (remedy, JAEGER))
    path = shutil.copytree(sample.folder, runs_folder(demo=True) / sample.id) / "journal.jsonl"
    text = "".join(path.read_text().splitlines(keepends=True)[:2])
    for premise in sample.plan.premises:  # A preview's dry run draws a UID too.
        text = text.replace(premise.target.uid, admin.read(premise.target.key, "metadata.uid"))
    path.write_text(text.replace(sample.opened.identity.uid, mark(repair.cluster, repair.repairs.source, "")))
    return read_journal(path.parent)


@pytest.mark.parametrize("remedy", ["upgrade", "rollback", "dance", "uninstall"])
def test_a_run_of_version_2_is_resumed_and_no_longer_cascades(repair, remedy):
    journal, data = planned_by_version_2(repair, remedy), UserData(repair.admin)
    data.grow(Random(remedy), HOME, [*repair.cluster.list(kinds.DEPLOYMENT, HOME)])

    outcome = repair.execute(repair.repairs.propose_resume(journal))

    assert outcome.ok, outcome.message
    repair.admin.pause(30)
    assert data.lost() == []
    assert len(repair.cluster.list(kinds.POD, HOME)) == (0 if remedy == "uninstall" else 1)
    if remedy == "uninstall":
        assert repair.cluster.list(kinds.ROLE, HOME) == []
        assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok


@pytest.mark.parametrize("remedy", ["rollback", "dance", "uninstall"])
@pytest.mark.parametrize("colleague", [True, False])
def test_one_that_was_killed_is_undone_and_is_not_resumed_under_a_new_subscription(repair, remedy, colleague):
    journal, writes = planned_by_version_2(repair, remedy), Writes(repair.cluster)
    csv = repair.admin.installed(JAEGER)
    uid = repair.admin.read(csv, "metadata.uid")
    writes.kill_after("delete", JAEGER)
    with pytest.raises(Killed):
        repair.execute(repair.repairs.propose_resume(journal))
    writes.revive()
    repair.admin.pause(5)
    if colleague:
        repair.admin.subscribe("jaeger", HOME, called="theirs", installPlanApproval="Manual")
    journal = read_journal(journal.folder)

    assert repair.repairs.propose_resume(journal).refused == colleague
    assert repair.execute(repair.repairs.propose_undo(journal)).ending == ("not-undone" if colleague else "undone")
    assert (len(repair.cluster.list(kinds.SUBSCRIPTION, HOME)), repair.admin.read(csv, "metadata.uid")) == (1, uid)


def test_an_approval_of_version_2_is_previewed_again(repair):
    journal = planned_by_version_2(repair, "upgrade")
    blocking = {
        "spec": {"overrides": [{"type": "Upgradeable", "status": "False", "reason": "Busy", "message": "Busy."}]}
    }
    repair.cluster.patch(repair.admin.installed(JAEGER)._replace(kind=kinds.OPERATOR_CONDITION), blocking)
    assert "is predicted to fail" in refusal(repair.repairs.propose_resume(journal))
