import pytest

from console.model import kinds
from console.model.parsing import key_of
from console.timeline import timeline as module
from console.timeline.entry import TimelineEntry
from console.timeline.repairs import repair_entries
from console.timeline.timeline import Timeline
from tests.builders import HOME, NOW, ago, copy_of, csv, deployment, merged, obj, replica_set, subscription, with_uid
from tests.files import Loaded, as_lines, event, saved
from tests.remedies.fixture import in_memory

OLD, NEW = csv(), csv("etcd.v2.0.0")


@pytest.fixture
def watch(tmp_path):
    def played(first_view, *changes):
        events = [event(0, "ADDED", each) for each in first_view]
        events += [event(10 + number, *change) for number, change in enumerate(changes)]
        timeline = Timeline()
        Loaded(saved(tmp_path / "events", as_lines(*events)), observers=[timeline.observe])
        return timeline

    return played


def seen(timeline, keys=None):
    return [entry for entry in timeline.entries(keys) if not entry.inferred]


def written(document, **managers):
    entries = [{"manager": name, "time": ago(0), "fieldsV1": fields} for name, fields in managers.items()]
    return merged(document, {"metadata": {"managedFields": entries}})


def test_a_change_of_phase_has_its_diff_and_its_writer(watch):
    failed = csv(phase="Failed", status={"reason": "InstallCheckFailed", "message": "timeout"})
    failed = written(failed, catalog={"f:spec": {}}, olm={"f:status": {"f:phase": {}}})
    (entry,) = seen(watch([OLD], ("MODIFIED", failed)))
    assert (entry.time, entry.text) == (NOW + 10, "Succeeded → Failed (InstallCheckFailed): timeout")
    assert (entry.topic, entry.manager, entry.warning) == ("phase", "olm", True)
    assert {"- status.phase: Succeeded", "+ status.phase: Failed"} <= set(entry.diff)


def test_an_upgrade_changes_the_owner_and_the_condition_name(watch):
    variable = {"f:env": {'k:{"name":"OPERATOR_CONDITION_NAME"}': {"f:value": {}}}}
    fields = {"f:spec": {"f:template": {"f:spec": {"f:containers": {'k:{"name":"a"}': variable}}}}}
    before = deployment(OLD, env=[{"name": "PASS", "value": "hunter1"}])
    after = deployment(NEW, env=[{"name": "PASS", "value": "hunter2"}])
    after = written(after, injector=fields, olm={"f:metadata": {"f:ownerReferences": {}}})
    owner, name = seen(watch([before], ("MODIFIED", after)))
    assert [(each.topic, each.manager) for each in (owner, name)] == [("owner", "olm"), ("condition-name", "injector")]
    assert name.text == "OPERATOR_CONDITION_NAME etcd.v1.0.0 → etcd.v2.0.0"
    assert any(line.endswith(".env[OPERATOR_CONDITION_NAME].value: etcd.v2.0.0") for line in name.diff)
    assert "hunter" not in str(name.diff)


@pytest.mark.parametrize("gap", [False, True])
def test_a_new_uid_under_an_old_name_is_told(watch, gap):
    old, new = with_uid(subscription(), "old"), with_uid(subscription(), "new")
    timeline = watch([old], *([("MODIFIED", new)] if gap else [("DELETED", old), ("ADDED", new)]))
    assert seen(timeline)[-1].text == "created again, UID old → new"


def test_idle_writes_and_copies_are_not_told(watch):
    labelled = merged(OLD, {"metadata": {"labels": {"a": "b"}}})
    assert not seen(watch([OLD], ("MODIFIED", labelled), ("ADDED", copy_of(OLD, "team", age=-10))))


def test_it_starts_before_the_watch_did(watch):
    history = [
        {"phase": "Pending", "lastTransitionTime": ago(500)},
        {"phase": "Failed", "lastTransitionTime": ago(300)},
    ]
    about = {"kind": "Pod", "namespace": HOME, "name": "etcd-operator-5d9-x7k"}
    backoff = obj(
        kinds.EVENT, "e", involvedObject=about, reason="BackOff", message="m", count=3, lastTimestamp=ago(100)
    )
    installed = csv(status={"conditions": history})
    timeline = watch([installed, deployment(OLD), replica_set(deployment(OLD), "etcd.v1.0.0", 1, 3, age=400), backoff])
    assert [(NOW - each.time, each.text) for each in timeline.entries([key_of(OLD)]) if each.topic != "created"] == [
        (500, "Pending"),
        (400, "revision 1, OPERATOR_CONDITION_NAME etcd.v1.0.0; later also revision 3"),
        (300, "Failed"),
        (100, "BackOff: m (×3)"),
    ]


def test_an_operator_keeps_its_former_csvs_and_its_repairs_but_not_its_neighbours(watch):
    other = subscription("other", installed="other.v1")
    upgrade = [("MODIFIED", subscription(installed="etcd.v2.0.0")), ("DELETED", OLD), ("DELETED", other)]
    timeline = watch([subscription(), OLD, other], *upgrade)
    timeline.set_repairs([TimelineEntry(NOW + 20, key_of(each), "repair", "Patch") for each in (subscription(), other)])
    told = [(each.key.name, each.topic) for each in seen(timeline, [key_of(subscription())])]
    assert told == [("etcd", "phase"), ("etcd.v1.0.0", "deleted"), ("etcd", "repair")]
    assert len(seen(timeline)) == 5


def test_our_own_repair_steps_come_from_the_journal():
    repair = in_memory("csv-unreferenced")
    session = repair.session
    assert repair_entries(session) == []
    outcome = repair.execute(repair.propose("csv-unreferenced", "relink"))
    (entry,) = repair_entries(session)
    assert (entry.topic, entry.key.kind, entry.manager) == ("repair", kinds.SUBSCRIPTION, "olmconsole")
    assert outcome.journal.id in entry.text
    assert any(line.startswith("+") and "installedCSV" in line for line in entry.diff)


def test_it_is_bounded_and_a_loop_does_not_push_out_the_rest(watch, monkeypatch):
    monkeypatch.setattr(module, "MOST_AN_OBJECT", 10)
    monkeypatch.setattr(module, "MOST_ENTRIES", 40)
    loop = [("MODIFIED", with_uid(subscription(), f"uid-{number}")) for number in range(100)]
    assert [each.key.name for each in watch([OLD], *loop).entries()] == ["etcd.v1.0.0", *["etcd"] * 10]
    crowd = watch([OLD], *[("ADDED", obj(kinds.POD, f"pod-{number}")) for number in range(100)]).entries()
    assert (len(crowd), crowd[-1].key.name) == (20, "pod-99")
