import pytest

from console.model import kinds
from console.model.clock import parse_time
from console.model.errors import CannotProceed
from console.model.events import change
from console.model.kinds import Key
from console.model.parsing import key_of
from console.sources.files.layout import locate
from console.sources.files.source import FileSource
from console.sources.files.trimming import trimmed
from tests.builders import HOME, NOW, copy_of, csv, deployment, obj, subscription
from tests.files import ROOT, Loaded, as_yaml, folder_of, gathered, gathered_list, listed, packed, saved

CSV = csv(deployments=["etcd-operator"])
LOGS = f"{ROOT}/namespaces/{HOME}/pods/etcd-1/main/main/logs"
FILES = {
    **gathered_list(kinds.DEPLOYMENT, HOME, deployment(CSV)),
    **gathered_list(kinds.POD, HOME),
    **gathered_list(kinds.DEPLOYMENT, "unrelated", obj(kinds.DEPLOYMENT, "web", "unrelated")),
    **gathered(subscription(), CSV, copy_of(CSV, "team"), obj(kinds.CLUSTER_ROLE, "admin")),
    f"{ROOT}/namespaces/{HOME}/{HOME}.yaml": as_yaml(obj(kinds.NAMESPACE, HOME)),
    f"{ROOT}/timestamp": "2036-03-01 11:00:00.5 +0100 CET m=+0.3\n2036-03-01 11:04:00.123456789 +0100 CET m=+240\n",
    f"{LOGS}/current.log": "first\r\nsecond \x1b[31m\n",
    f"{LOGS}/previous.log": "",
    f"{LOGS}/previous.insecure.log": "panic\n",
    # None of these may be parsed.
    f"{ROOT}/namespaces/{HOME}/core/secrets.yaml": "{{",
    f"{ROOT}/namespaces/{HOME}/messaging.knative.dev/subscriptions.yaml": "{{",
    f"{ROOT}/etcd_info/member_list.json": "{{",
    f"{folder_of(kinds.EVENT, 'unrelated')}.yaml": "{{",
    f"{folder_of(kinds.CSV, HOME)}/._etcd.yaml": "{{",
}
FOLDERS = dict.fromkeys((HOME, "team", "unrelated"), "complete")
forms = pytest.mark.parametrize("form", ["folder", "tar", "tar.gz", "tar.xz", "tar.bz2", "zip"])


@forms
def test_a_must_gather_gives_its_objects_time_and_coverage(tmp_path, form):
    loaded = Loaded(packed(tmp_path, FILES, form))
    assert loaded.names == sorted(["admin", "etcd", "etcd-operator", "etcd.v1.0.0", "etcd.v1.0.0", HOME])
    assert loaded.snapshot.source.type == "must-gather"
    assert loaded.snapshot.time == parse_time("2036-03-01T10:04:00.123456Z")
    assert not loaded.notices
    assert loaded.coverage(kinds.CSV) == loaded.coverage(kinds.SUBSCRIPTION) == {None: "partial"} | FOLDERS
    assert loaded.coverage(kinds.DEPLOYMENT) == loaded.coverage(kinds.POD) == {None: "partial", HOME: "complete"}
    assert loaded.coverage(kinds.CLUSTER_ROLE) == loaded.coverage(kinds.NAMESPACE) == {None: "partial"}
    assert loaded.coverage(kinds.REPLICA_SET) == {None: "not-collected"}


@forms
def test_a_broken_file_is_named_and_the_rest_is_read(tmp_path, form):
    broken = {f"{folder_of(kinds.CSV, HOME)}/bad.yaml": "a: [", f"{folder_of(kinds.POD, HOME)}.yaml": ""}
    loaded = Loaded(packed(tmp_path, FILES | broken, form))
    assert len(loaded.records) == 6
    assert all(name in loaded.notices for name in broken)
    assert loaded.coverage(kinds.CSV) == {None: "partial"} | FOLDERS | {HOME: "partial"}
    assert loaded.coverage(kinds.POD)[HOME] == "partial"


@pytest.mark.parametrize(("form", "slack"), [("tar", 0), ("tar", 700), ("tar.gz", 0)])
def test_an_archive_that_is_cut_off_is_read_up_to_the_cut(tmp_path, form, slack):
    filler = {f"{ROOT}/{number}.log": str(hash(str(number))) * 9 for number in range(900)}
    path = packed(tmp_path, FILES | filler, form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2048 * 1024 + slack])
    loaded = Loaded(path)
    assert "etcd" in loaded.names
    assert "Only part of" in loaded.notices
    assert loaded.coverage(kinds.CSV) == {None: "partial"}


def test_a_cut_inside_an_object_costs_that_object_alone(tmp_path):
    path = packed(tmp_path, gathered(subscription(), csv(spec={"description": "x" * 9000})), "tar")
    loaded = Loaded(saved(path, path.read_bytes()[:8000]))
    assert (loaded.names, loaded.coverage(kinds.SUBSCRIPTION)) == (["etcd"], {None: "partial"})


@forms
def test_logs_are_read_on_demand(tmp_path, form):
    source, pod = FileSource([str(packed(tmp_path, FILES, form))]), Key(kinds.POD, HOME, "etcd-1")
    assert list(source.logs(pod, "main")) == ["first", "second \x1b[31m"]
    assert list(source.logs(pod, "main", previous=True)) == ["panic"]
    with pytest.raises(CannotProceed, match="no log of container other"):
        list(source.logs(pod, "other"))


def test_a_must_gather_is_never_judged_earlier_than_its_objects(tmp_path):
    files = FILES | {f"{ROOT}/timestamp": "2001-01-01 00:00:00 +0000 UTC\n"}
    assert Loaded(packed(tmp_path, files)).snapshot.time == NOW - 3600


def test_workloads_are_read_where_only_they_remain_of_an_operator(tmp_path):
    orphan = deployment(csv(namespace="left"), name="orphan")
    assert "orphan" in Loaded(packed(tmp_path, FILES | gathered_list(kinds.DEPLOYMENT, "left", orphan))).names


def test_a_dump_beside_a_must_gather_vouches_only_for_its_own_namespace(tmp_path):
    dump = saved(tmp_path / "more.yaml", as_yaml(listed(obj(kinds.DEPLOYMENT, "x", "team"))))
    coverage = Loaded(packed(tmp_path, FILES), dump).coverage(kinds.DEPLOYMENT)
    assert coverage == {None: "partial", HOME: "complete", "team": "complete"}


@forms
def test_loose_files_are_one_dump(tmp_path, form):
    files = {"a/sub.yaml": as_yaml(subscription()), "csv.YML": as_yaml(CSV), "notes.txt": "{{", "values.yaml": "a: 1"}
    loaded = Loaded(packed(tmp_path, files | {"bad.json": '{"kind": "Subscription", '}, form))
    assert (loaded.snapshot.source.type, loaded.names) == ("dump", ["etcd", "etcd.v1.0.0"])
    assert "bad.json" in loaded.notices
    assert loaded.coverage(kinds.CSV)[HOME] == "complete"
    assert loaded.coverage(kinds.SUBSCRIPTION) == {None: "partial"}


def test_an_archive_inside_the_input_is_pointed_out(tmp_path):
    with pytest.raises(CannotProceed, match=r"no Kubernetes objects.*inner\.tar\.gz"):
        Loaded(packed(tmp_path, {"inner.tar.gz": "x"}, "zip"))


def test_cutting_the_bulk_of_copies_and_crds_changes_nothing(tmp_path):
    history = {"status": {"reason": "Copied", "conditions": [{"phase": "Pending"}], "phase": "Succeeded"}}
    copy = copy_of(CSV, "team", spec={"description": "one\n\nspec:\n  version: 9\n"}) | history
    schema = {"openAPIV3Schema": {"description": "a\n\nb", "properties": {"x": {"enum": ["="]}}}}
    versions = [{"name": name, "schema": schema, "served": True} for name in ("v1", "v2")]
    crd = obj(kinds.CRD, "etcds.example", spec={"versions": versions}, status={"storedVersions": ["v1"]})
    loaded = Loaded(packed(tmp_path, gathered(copy, crd, CSV)))
    for document in (copy, crd, CSV):
        assert loaded.document(key_of(document)) == change(0, "ADDED", document).document()
        data = as_yaml(document).encode()
        assert (len(trimmed(document["kind"], data)) < len(data)) == (document is not CSV)


def test_cutting_the_bulk_changes_nothing_in_a_real_must_gather(shared_data, monkeypatch):
    path = shared_data / "must-gather" / "failed-plan-2021.tar.xz"
    cut = Loaded(path).events
    monkeypatch.setattr("console.sources.files.folders.trimmed", lambda kind, data: data)
    assert Loaded(path).events == cut


def test_a_namespace_may_be_named_like_a_folder_of_the_layout():
    assert locate("x/namespaces/namespaces/apps/deployments.yaml")[1:] == (kinds.DEPLOYMENT, "namespaces", True)
    assert locate("x/cluster-scoped-resources/core/namespaces/pods.yaml")[1:] == (kinds.NAMESPACE, None, False)
