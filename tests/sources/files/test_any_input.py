"""Whatever a reader is fed, it gives a snapshot or a message."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.parsing import key_of
from console.sources.recording.retention import Retention
from console.timeline.timeline import Timeline
from tests.builders import condition, copy_of, csv, deployment, obj, operator_group, replica_set, subscription
from tests.files import Loaded, as_lines, as_yaml, event, gathered, listed, packed, saved

CSV = csv(deployments=["etcd-operator"], status={"conditions": [{"phase": "Pending"}]})
DOCUMENTS = [
    subscription(status={"conditions": [condition("ResolutionFailed")]}),
    *(CSV, copy_of(CSV, "team"), deployment(CSV), replica_set(deployment(CSV), "a", 1, 3), operator_group()),
    obj(kinds.EVENT, "event", involvedObject={"kind": "Pod", "name": "a"}, reason="Failed"),
]
EVENTS = [event(at, type, each) for at, type in enumerate(("ADDED", "MODIFIED", "DELETED")) for each in DOCUMENTS[:4]]
OURS = Path(__file__).parents[2] / "samples" / "recording-v1.jsonl"
GONE = object()
WRONG = st.sampled_from([GONE, None, True, -1, 10**30, 1.5, "", "x", "9999-12-31T23:59:59Z", [], [None], [{}], {}])


def places(value):
    for step, child in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, step
        if isinstance(child, dict | list):
            yield from places(child)


@st.composite
def spoilt(draw, original):
    result = json.loads(json.dumps(original))
    for _ in range(draw(st.integers(1, 12))):
        if spots := list(places(result)):
            (parent, step), value = spots[draw(st.integers(0, len(spots) - 1))], draw(WRONG)
            if value is GONE:
                del parent[step]
            else:
                parent[step] = copy.deepcopy(value)
    return result


def survives(path):
    """What does open is also saved as a recording, and must open from that with the same objects."""
    retention = Retention()
    try:
        loaded = Loaded(path, observers=[Timeline().observe, retention.observe])
    except CannotProceed:
        return
    assert loaded.snapshot.synced
    assert "may have missed a fault" not in loaded.notices
    retention.save(path.with_name("again.jsonl"))
    assert Loaded(path.with_name("again.jsonl")).names == loaded.names


@pytest.mark.parametrize("write", [json.dumps, as_yaml])
@given(document=spoilt(listed(*DOCUMENTS)))
def test_a_dump_with_wrong_fields(tmp_path_factory, write, document):
    survives(saved(tmp_path_factory.mktemp("in") / "dump", write(document)))


@given(documents=spoilt(DOCUMENTS))
@settings(max_examples=30)
def test_a_must_gather_with_wrong_fields(tmp_path_factory, documents):
    files = dict(zip(gathered(*DOCUMENTS), map(as_yaml, documents), strict=False))
    survives(packed(tmp_path_factory.mktemp("in"), files, "tar"))


@given(events=spoilt(EVENTS))
def test_bare_events_with_wrong_fields(tmp_path_factory, events):
    survives(saved(tmp_path_factory.mktemp("in") / "events", as_lines(*events)))


@given(data=st.data())
def test_a_recording_with_wrong_fields(tmp_path_factory, data):
    lines = data.draw(spoilt([json.loads(line) for line in OURS.read_text().splitlines()]))
    survives(saved(tmp_path_factory.mktemp("in") / "recording", as_lines(*lines)))


@pytest.mark.parametrize("form", ["tar", "tar.gz", "tar.xz", "zip", "yaml", "json"])
@given(data=st.data())
@settings(max_examples=25)
def test_garbled_bytes(tmp_path_factory, form, data):
    folder, write = tmp_path_factory.mktemp("in"), {"yaml": as_yaml, "json": json.dumps}.get(form)
    path = saved(folder / "dump", write(listed(*DOCUMENTS))) if write else packed(folder, gathered(*DOCUMENTS), form)
    content = path.read_bytes()
    at = data.draw(st.integers(0, len(content)))
    survives(
        saved(path, content[:at] + data.draw(st.binary(max_size=4)) + content[at + data.draw(st.integers(0, 4)) :])
    )


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**15), 10**15) | st.text(st.characters(codec="utf-8")),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("ab:# -", min_size=1), inner),
    max_leaves=12,
)


@pytest.mark.parametrize("write", [json.dumps, as_yaml])
@given(value=JSON_VALUES)
def test_any_value_is_read_as_it_was_written(tmp_path_factory, write, value):
    document = subscription() | {"extra": value}
    assert Loaded(saved(tmp_path_factory.mktemp("in") / "dump", write(document))).document(key_of(document)) == document
