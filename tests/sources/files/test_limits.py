import gzip
import json
import tarfile
import tracemalloc

import pytest

from console.model.errors import CannotProceed
from console.sources.files import limits
from console.sources.files.source import FileSource
from tests.builders import csv, subscription
from tests.files import Loaded, as_lines, as_yaml, event, gathered, packed, saved


def nested(depth):
    return '{"kind": "Subscription", "metadata": {"name": "a"}, "spec": ' + "[" * depth + "]" * depth + "}"


FORMATS = {
    "json": nested,
    "yaml": lambda depth: "---\n" + nested(depth),
    "recording": lambda depth: f'{{"type": "ADDED", "object": {nested(depth)}}}\n',
}


@pytest.mark.parametrize("format", FORMATS)
def test_nesting_is_limited(tmp_path, format):
    assert Loaded(saved(tmp_path / "fine", FORMATS[format](190))).names == ["a"]
    for depth in (210, 100_000):
        with pytest.raises(CannotProceed, match="limit of 200 levels"):
            Loaded(saved(tmp_path / "deep", FORMATS[format](depth)))


def test_alias_expansion_is_limited(tmp_path):
    layers = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(CannotProceed, match="aliases that expand past the limit of 16 MiB"):
        Loaded(saved(tmp_path / "laughs", f"{as_yaml(subscription())}l0: &l0 lol\n{layers}"))


def test_a_dump_past_the_size_limit_is_refused_unread(tmp_path):
    path = saved(tmp_path / "huge", as_yaml(subscription()) + "#" * 200_000)
    with path.open("ab") as file:
        file.truncate(limits.DUMP_BYTES + 1)
    with pytest.raises(CannotProceed, match="size limit of 2 GiB"):
        Loaded(path)


def test_one_object_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OBJECT_BYTES", limits.MIB)
    many = [csv(f"a.v{number}", spec={"description": "x" * 100_000}) for number in range(20)]
    assert len(Loaded(saved(tmp_path / "many", json.dumps(many))).records) == 20
    with pytest.raises(CannotProceed, match="one object in it is past the size limit"):
        Loaded(saved(tmp_path / "one", json.dumps(csv(spec={"description": "x" * 2 * limits.MIB}))))


@pytest.mark.parametrize(("name", "size"), [("current.log", 9 * limits.GIB), ("dump.yaml", limits.GIB)])
def test_an_archive_is_refused_by_the_size_that_it_declares(tmp_path, name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    with pytest.raises(CannotProceed, match="decompresses past the limit"):
        Loaded(saved(tmp_path / "bomb.tar.gz", gzip.compress(entry.tobuf() + bytes(2**21))))


def test_decompression_is_limited_more_tightly_for_what_is_read_than_for_logs(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "READ_FLOOR", limits.MIB)
    monkeypatch.setattr(limits, "EXPANSION", 100)
    blank = "\n" * 4 * limits.MIB
    assert Loaded(packed(tmp_path, gathered(subscription()) | {"a.log": blank}, "tar.gz")).names == ["etcd"]
    zipped = packed(tmp_path, gathered(subscription()) | {"a.yaml": blank}, "zip")
    for path in (zipped, saved(tmp_path / "bomb.gz", gzip.compress(blank.encode()))):
        with pytest.raises(CannotProceed, match="decompresses past the limit"):
            Loaded(path)


def test_a_recording_is_never_held_whole(tmp_path):
    line = event(1, "MODIFIED", csv(spec={"description": "x" * 20_000}))
    path = saved(tmp_path / "long.jsonl", as_lines(*[line] * 600))
    tracemalloc.start()
    try:
        assert sum(1 for _ in FileSource([str(path)]).events()) > 600
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()
