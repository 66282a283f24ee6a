"""A recording holds neither the user's name, nor the server's address, nor a password."""

from contextlib import closing

import pytest

from console.model import kinds
from console.model.events import Covered, Opened, Read, SourceInfo, Synced, Timing, change
from console.sources.recording.writer import RecordingWriter, recording_name
from tests.builders import NOW, obj, subscription
from tests.files import Loaded

SERVER = "https://api.prod.example:6443"


def recorded(path, context, *events):
    with closing(RecordingWriter(path, show_env=True)) as writer:
        for event in (Opened(SourceInfo("cluster", context, Timing.LIVE, "alice", SERVER)), *events, Synced(NOW)):
            writer.write(event)
    return path.read_text()


@pytest.mark.parametrize("context", ["default/api-prod-example:6443/alice", "alice@prod", "api.prod.example", "alice"])
def test_a_context_that_names_the_user_or_the_server_is_left_out(tmp_path, context):
    text = recorded(tmp_path / "r", context) + recording_name(
        SourceInfo("cluster", context, Timing.LIVE, "alice", SERVER), NOW
    )
    assert ("alice" in text, "prod" in text) == (False, False)


def test_any_other_context_is_kept(tmp_path):
    recorded(tmp_path / "r", "prod-eu")
    assert Loaded(tmp_path / "r").snapshot.source.name == "prod-eu"


def test_errors_and_objects_name_neither(tmp_path):
    namespace = obj(kinds.NAMESPACE, "team")
    namespace["metadata"]["annotations"] = {"openshift.io/requester": "alice", "docs": f"{SERVER}/docs"}
    subjects = [{"kind": "User", "name": "alice"}, {"kind": "ServiceAccount", "name": "operator"}]
    text = recorded(
        tmp_path / "r",
        "eu",
        Covered(NOW, kinds.POD, None, Read.FORBIDDEN, 'pods is forbidden: User "alice" cannot list resource "pods"'),
        Covered(NOW, kinds.JOB, None, Read.STALE, f"Cannot connect to {SERVER}"),
        *(
            change(NOW, "ADDED", document)
            for document in (namespace, obj(kinds.ROLE_BINDING, "b") | {"subjects": subjects})
        ),
    )
    assert ("alice" in text, "prod.example" in text, '"operator"' in text) == (False, False, True)
    assert Loaded(tmp_path / "r").coverage(kinds.POD) == {None: "forbidden"}


@pytest.mark.parametrize(
    "value",
    ["http://me:hunter2@proxy:3128", "me:hunter2@proxy:3128", "pg://me:a@hunter2@db", "pg://db?password=hunter2"],
)
def test_show_env_keeps_a_value_but_not_its_password(tmp_path, value):
    env = [{"name": "URL", "value": value}, {"name": "IMAGE", "value": "app:1@sha256:abc"}]
    text = recorded(tmp_path / "r", "eu", change(NOW, "ADDED", subscription(spec={"config": {"env": env}})))
    assert ("hunter2" in text, "app:1@sha256:abc" in text) == (False, True)
