"""Nothing in a folder is skipped in silence, and what does not belong together is not merged."""

import gzip

import pytest

from console.model import kinds
from console.model.errors import CannotProceed
from tests.builders import HOME, csv, obj, subscription
from tests.files import ROOT, Loaded, as_lines, as_yaml, event, gathered, packed, saved

forms = pytest.mark.parametrize("form", ["folder", "tar.gz", "zip"])
CSV = {"csv.yaml": as_yaml(csv())}


@forms
@pytest.mark.parametrize("name", ["subs.txt", "subs", "out.log", "subs.yaml.bak", "namespaces/team/apps/etcd.yaml"])
def test_a_dump_is_read_under_any_name(tmp_path, form, name):
    loaded = Loaded(packed(tmp_path, CSV | {name: as_yaml(subscription()), "notes.md": "It broke."}, form))
    assert (loaded.names, loaded.notices) == (["etcd", "etcd.v1.0.0"], "")


@forms
def test_a_dump_that_was_added_to_a_must_gather_is_read(tmp_path, form):
    files = gathered(csv()) | {f"{ROOT}/subs.txt": as_yaml(subscription())}
    assert Loaded(packed(tmp_path, files, form)).names == ["etcd", "etcd.v1.0.0"]


def test_a_compressed_dump_is_read(tmp_path):
    saved((folder := packed(tmp_path, CSV)) / "subs.yaml.gz", gzip.compress(as_yaml(subscription()).encode()))
    assert Loaded(folder).names == ["etcd", "etcd.v1.0.0"]


@pytest.mark.parametrize("form", ["tar", "tar.xz", "zip"])
def test_an_archive_a_recording_and_describe_output_are_named(tmp_path, form):
    others = {
        "watch.json": as_lines(event(0, "ADDED", subscription())),
        "d.txt": "API Version:  operators.coreos.com/v1",
    }
    packed(folder := packed(tmp_path, CSV | others), gathered(subscription()), form).rename(folder / "attachment")
    notices = Loaded(folder).notices
    assert "Not read: attachment and watch.json" in notices
    assert "d.txt: it contains the output of `kubectl describe`" in notices


def test_a_linked_folder_is_read_and_a_loop_is_named(tmp_path):
    folder = packed(tmp_path, CSV)
    (folder / "more").symlink_to(saved(tmp_path / "elsewhere" / "sub.yaml", as_yaml(subscription())).parent)
    (folder / "more" / "back").symlink_to(folder)
    (folder / "up").symlink_to(tmp_path)
    loaded = Loaded(folder)
    assert loaded.names == ["etcd", "etcd.v1.0.0"]
    assert loaded.notices == "Cannot read up: it links to a parent of the folder that is being read."


def test_a_namespace_without_a_folder_is_not_shown_to_be_empty(tmp_path):
    loaded = Loaded(packed(tmp_path, gathered(subscription(), csv(namespace="team"))))
    assert loaded.coverage(kinds.CSV) == {None: "partial", HOME: "complete", "team": "complete"}


def must_gather(root, ended="2026-03-01 10:00:00", uid="one"):
    namespace = obj(kinds.NAMESPACE, HOME)
    namespace["metadata"]["uid"] = uid
    files = gathered(subscription(), namespace) | {f"{ROOT}/timestamp": f"{ended} +0000 UTC\n"}
    return {f"{root}/{name}": text for name, text in files.items()}


@pytest.mark.parametrize(
    ("other", "words"), [({"uid": "two"}, "different clusters"), ({"ended": "2026-03-02 09:00:00"}, "different days")]
)
def test_must_gathers_that_do_not_belong_together_are_refused(tmp_path, other, words):
    folder = packed(tmp_path, must_gather("a") | must_gather("b", **other))
    for paths in ([folder], [folder / "a", folder / "b"]):
        with pytest.raises(CannotProceed, match=f"{words}.*/a/.*/b/"):
            Loaded(*paths)


def test_two_images_of_one_must_gather_are_merged(tmp_path):
    files = must_gather("a") | must_gather("b", "2026-03-01 10:40:00")
    assert Loaded(packed(tmp_path, files)).names == sorted(["etcd", HOME])
