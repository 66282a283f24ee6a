"""`timeline`, and the same chronology in a recording's Markdown report."""

from functools import partial

import pytest

from console.demo import source
from console.engine.archive import Archive, JournalWriter, runs_folder
from console.engine.journal import VERSION, Ended, Finished, Identity, RunOpened, Started
from console.engine.plan import Plan
from console.engine.steps import Patch
from console.engine.updates import Ending
from console.model import kinds
from console.model.clock import format_time
from console.model.parsing import key_of
from tests.builders import HOME, NOW, csv, deployment, merged, obj, operator_group, subscription, with_uid
from tests.command import as_dump, run, run_json
from tests.files import as_lines, event, saved

CSV, SUBSCRIPTION = csv(), subscription()
KUBE_SYSTEM = obj(kinds.NAMESPACE, "kube-system", None)


def edited(document, manager, seconds, **spec):
    fields = {"f:spec": {f"f:{name}": {} for name in spec}}
    entry = {"manager": manager, "operation": "Update", "time": format_time(NOW + seconds), "fieldsV1": fields}
    earlier = [found for found in document["metadata"].get("managedFields", ()) if found["manager"] != manager]
    generation = document["metadata"].get("generation", 1) + 1
    return merged(document, {"metadata": {"managedFields": [*earlier, entry], "generation": generation}, "spec": spec})


@pytest.fixture
def recording(tmp_path):
    def write(*changes, first=()):
        events = [event(0, "ADDED", found) for found in (CSV, SUBSCRIPTION, operator_group(), *first)]
        events += [event(*change) for change in (*changes, (3000, "MODIFIED", operator_group()))]
        return saved(tmp_path / "incident.jsonl", as_lines(*events))

    return write


def entries(path, *options, type=None):
    return [
        found for found in run_json("timeline", "--from", path, *options)["entries"] if type in (None, found["type"])
    ]


def edits(path, *options):
    return [(found["who"], found["text"]) for found in entries(path, *options, type="edit")]


def store_run(seconds, cluster, document=SUBSCRIPTION):
    step = Patch.of(document, {"spec": {"channel": "fast"}}, "Because.")
    plan = Plan(summary="Change the channel.", steps=(step,), remedy="set", subject=key_of(document))
    opened = RunOpened(NOW + seconds, VERSION, "prod", Identity("kube-system", cluster), "dana")
    writer = JournalWriter(Archive(runs_folder(demo=False)).begin(opened, plan, ""))
    writer.record(Started(NOW + seconds, "1"))
    writer.record(Finished(NOW + seconds + 1, "1", True))
    writer.record(Ended(NOW + seconds + 5, Ending.VERIFIED, "It works."))
    writer.close()
    return writer.journal.id


def test_an_edit_has_its_time_its_field_manager_and_its_values(recording):
    path = recording((60, "MODIFIED", edited(SUBSCRIPTION, "argocd-controller", 60, channel="fast")))
    (entry,) = entries(path, type="edit")
    assert (entry["time"], entry["who"], entry["object"]["name"]) == (
        format_time(NOW + 60),
        "argocd-controller",
        "etcd",
    )
    assert entry["text"] == "Changed spec.channel from stable to fast."


def test_olms_own_writes_and_status_updates_are_not_edits(recording):
    workload = deployment(CSV)
    status = merged(SUBSCRIPTION, {"status": {"state": "UpgradePending"}})
    path = recording(
        (60, "MODIFIED", edited(workload, "olm", 60, paused=True)), (61, "MODIFIED", status), first=[workload]
    )
    assert edits(path) == []


def test_a_write_that_leaves_no_field_manager_is_not_blamed_on_the_previous_one(recording):
    workload = edited(deployment(CSV), "olm", -600, replicas=1)
    scaled = merged(workload, {"metadata": {"generation": 9}, "spec": {"replicas": 0}})
    assert edits(recording((60, "MODIFIED", scaled), first=[workload])) == [
        (None, "Changed spec.replicas from 1 to 0.")
    ]


def test_an_edit_to_a_variable_is_reported_without_its_value(recording):
    before = edited(SUBSCRIPTION, "kubectl-edit", 60, config={"env": [{"name": "PASS", "value": "hunter1"}]})
    after = edited(before, "kubectl-edit", 90, config={"env": [{"name": "PASS", "value": "hunter2"}]})
    path = recording((60, "MODIFIED", before), (90, "MODIFIED", after))
    assert [text for _, text in edits(path)] == [
        "Set spec.config.env.",
        "Changed a masked value, such as an environment variable.",
    ]
    assert "hunter" not in run("timeline", "--from", path, "-v").stdout


def test_every_occurrence_of_a_finding_has_an_onset_and_an_end(recording):
    cycle = csv(replaces=CSV["metadata"]["name"])
    path = recording((100, "MODIFIED", cycle), (400, "MODIFIED", CSV), (1500, "MODIFIED", cycle))
    found = [entry for entry in entries(path) if entry["code"] == "replaces-cycle"]
    assert [(entry["type"], entry["time"]) for entry in found] == [
        (type, format_time(NOW + seconds)) for type, seconds in (("finding", 100), ("resolved", 400), ("finding", 1500))
    ]
    assert found[1]["text"] == "replaces-cycle ended after 5m."


def test_a_fight_over_a_field_is_folded(recording):
    changes, document = [], SUBSCRIPTION
    for turn in range(20):
        manager, channel = ("flux", "stable") if turn % 2 else ("helm", "fast")
        document = edited(document, manager, 60 + turn, channel=channel)
        changes.append((60 + turn, "MODIFIED", document))
    folded = entries(recording(*changes), type="edit")
    assert [(entry["who"], entry["repeats"]["count"]) for entry in folded] == [("helm", 10), ("flux", 10)]


def test_an_install_is_one_entry_and_a_failure_and_a_recovery_are_two(recording):
    def new(phase):
        document = csv("etcd.v2.0.0", phase=phase, status={"reason": "InstallCheckFailed", "message": "timeout"})
        return merged(document, {"metadata": {"creationTimestamp": format_time(NOW + 60)}})

    phases = ((90, "Succeeded"), (200, "Failed"), (205, "Pending"), (210, "Failed"), (300, "Succeeded"))
    path = recording((60, "ADDED", new("Pending")), *((at, "MODIFIED", new(phase)) for at, phase in phases))
    assert [entry["text"] for entry in entries(path, type="olm")] == [
        "Installed, which took 30s.",
        "Failed (InstallCheckFailed): timeout",
        "Recovered.",
    ]
    assert "Began to install" in run("timeline", "--from", path, "-v").stdout


def test_only_runs_on_this_cluster_in_this_period_are_listed_and_their_writes_are_not_repeated(recording):
    cluster, stranger = KUBE_SYSTEM["metadata"]["uid"], with_uid(SUBSCRIPTION, "another-uid")
    ours = store_run(60, cluster, stranger)
    for seconds, where in ((61, "another-cluster"), (-7200, cluster), (4000, cluster)):
        store_run(seconds, where, stranger)
    path = recording((61, "MODIFIED", edited(SUBSCRIPTION, "olmconsole", 61, channel="fast")), first=[KUBE_SYSTEM])
    assert [(entry["id"], entry["who"]) for entry in entries(path, type="run")] == [(ours, "dana")] * 3
    assert edits(path) == []
    assert len({entry["id"] for entry in entries(path, "--look-back", "3h", type="run")}) == 2


def test_without_namespaces_a_run_is_matched_by_the_objects_that_it_wrote_to(recording):
    ours = store_run(60, "not-recorded")
    assert {entry["id"] for entry in entries(recording(), type="run")} == {ours}


def test_a_name_or_a_namespace_limits_it(recording):
    vault, elsewhere = subscription("vault"), subscription("kafka", "streams")
    changes = [
        (60, "MODIFIED", edited(found, "helm", 60, channel="fast")) for found in (SUBSCRIPTION, vault, elsewhere)
    ]
    path = recording(*changes, first=[vault, elsewhere])
    for options, names in (((), "etcd vault kafka"), (("-n", HOME), "etcd vault"), (("vault",), "vault")):
        assert [entry["object"]["name"] for entry in entries(path, *options, type="edit")] == names.split()
    unknown = run("timeline", "valut", "--from", path)
    assert (unknown.exit_code, "operators/vault" in unknown.stderr) == (2, True)


def test_a_recordings_report_has_the_table_with_text_escaped_and_a_dumps_has_none(recording):
    path = recording((60, "MODIFIED", edited(SUBSCRIPTION, "a|b\n<i>", 60, channel="fast")))
    row = "| a\\|b &lt;i&gt; | Subscription operators/etcd | Changed spec.channel from stable to fast. |"
    assert row in run("timeline", "--from", path, "-o", "markdown").stdout
    assert row in run("check", "--from", path, "-o", "markdown").stdout.partition("## Timeline")[2]
    assert "Timeline" not in run("check", "--from", "-", "-o", "markdown", input=as_dump(CSV, SUBSCRIPTION)).stdout


def test_a_dump_gives_what_its_timestamps_tell_and_says_so():
    dump = as_dump(CSV, edited(SUBSCRIPTION, "kubectl-edit", 0, channel="fast"))
    shown = run("timeline", "--from", "-", input=dump).stdout
    assert "Nothing was watched" in shown and "kubectl-edit" in shown and "spec.channel" in shown
    assert "no managedFields" in run("timeline", "--from", "-", input=as_dump(CSV, SUBSCRIPTION)).stdout


def test_a_live_source_can_be_watched(monkeypatch):
    monkeypatch.setattr(source, "DemoSource", partial(source.DemoSource, realtime=False))
    document = run_json("timeline", "--scenario", "stale-owner-uid", "--watch-for", "30s")
    assert document["start"] < document["end"]
    assert "stale-owner-uid" in {entry["code"] for entry in document["entries"]}
