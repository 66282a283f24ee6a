import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from console.model.errors import CannotProceed
from console.registry.cache import DigestCache
from tests.programs import output


def writing(data):
    return lambda folder: (folder / "file").write_bytes(data)


def test_an_entry_is_private_and_in_the_users_cache_folder():
    folder = DigestCache().put("../any name", writing(b"data"))
    assert folder.is_relative_to(Path(os.environ["XDG_CACHE_HOME"], "olmconsole"))
    assert folder.parents[1].stat().st_mode & 0o777 == 0o700
    assert (DigestCache().get("../any name") / "file").read_bytes() == b"data"
    assert DigestCache().get("another") is None


def test_an_entry_appears_whole_or_not_at_all(tmp_path):
    cache = DigestCache(tmp_path)

    def fail(folder):
        writing(b"half")(folder)
        assert cache.get("name") is None
        raise ConnectionError

    with pytest.raises(ConnectionError):
        cache.put("name", fail)
    assert list(tmp_path.glob("*/*")) == []


def test_an_entry_that_lost_a_file_is_filled_again(tmp_path):
    cache = DigestCache(tmp_path)
    (cache.put("name", writing(b"data")) / "file").unlink()
    assert cache.get("name") is None
    assert (cache.put("name", writing(b"data")) / "file").exists()


def test_the_least_recently_used_entry_goes_first(tmp_path):
    cache = DigestCache(tmp_path, limit=30)
    for when, name in enumerate("abc"):
        os.utime(cache.put(name, writing(b"x" * 10)).parent, (when, when))
    cache.get("a")
    cache.put("d", writing(b"x" * 10))
    assert [name for name in "abcd" if cache.get(name)] == ["a", "c", "d"]


def test_an_entry_that_may_be_in_use_outlasts_the_limit(tmp_path):
    cache = DigestCache(tmp_path, limit=1)
    folders = [cache.put(name, writing(b"data")) for name in "ab"]
    assert all((folder / "file").exists() for folder in folders)


def test_the_first_of_two_writers_wins(tmp_path):
    def overtaken(folder):
        DigestCache(tmp_path).put("name", writing(b"first"))
        writing(b"second")(folder)

    assert (DigestCache(tmp_path).put("name", overtaken) / "file").read_bytes() == b"first"


def test_processes_share_a_cache():
    script = (
        "from console.registry.cache import DigestCache\n"
        "for n in range(40):\n"
        "    print((DigestCache().put(str(n), lambda f: (f / 'n').write_text(str(n))) / 'n').read_text())"
    )
    with ThreadPoolExecutor(3) as pool:
        printed = set(pool.map(lambda _: output(sys.executable, "-c", script), range(3)))
    assert printed == {"".join(f"{number}\n" for number in range(40))}


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CannotProceed, match="Cannot write to the cache"):
        DigestCache(tmp_path / "file").put("name", writing(b""))
