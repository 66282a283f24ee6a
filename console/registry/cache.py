"""Folders that never change once written, such as the content of an image with a given digest."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from console.model.errors import CannotProceed
from console.registry.limits import GIB

_VERSION = "v1"
_TEMPORARY = "tmp-"
_IN_USE_SECONDS = 600  # Another process may still be reading what it was given so recently.
_ABANDONED_SECONDS = 24 * 3600


class DigestCache:
    """An entry holds `content/` and `size`. It is added and removed by renaming, so processes need no lock."""

    def __init__(self, folder: Path | None = None, limit: int = 2 * GIB) -> None:
        self._root = (folder or _default_folder()) / _VERSION
        self._limit = limit
        self._filling: dict[str, threading.Lock] = {}

    def get(self, name: str) -> Path | None:
        entry = self._entry(name)
        try:
            if self._root.stat().st_uid != os.getuid():
                return None
            os.utime(entry)
            # A crash or a disk cleaner can take files away, and part of a catalog must not pass for the whole.
            if (entry / "content").is_dir() and _recorded_size(entry) == _size(entry / "content"):
                return entry / "content"
        except OSError:
            return None
        self._discard(entry)
        return None

    def put(self, name: str, fill: Callable[[Path], None]) -> Path:
        """Return the entry. Unless it exists, `fill` first writes it into an empty folder."""
        with self._filling.setdefault(name, threading.Lock()):
            if found := self.get(name):
                return found
            entry = self._entry(name)
            with self._writing():
                staging = self._new_staging()
            try:
                fill(staging / "content")
                with self._writing():
                    _publish(staging, entry)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
        self._evict()
        return entry / "content"

    def _entry(self, name: str) -> Path:
        return self._root / hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CannotProceed(
                f"Cannot write to the cache in {self._root}: {error.strerror}.", "Set XDG_CACHE_HOME to another folder."
            ) from None

    def _new_staging(self) -> Path:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if self._root.stat().st_uid != os.getuid():
            raise PermissionError(0, "it belongs to another user")
        self._root.chmod(0o700)
        staging = Path(tempfile.mkdtemp(prefix=_TEMPORARY, dir=self._root))
        (staging / "content").mkdir(mode=0o700)
        return staging

    def _evict(self) -> None:
        entries, now = [], time.time()
        for entry in self._root.glob("*"):
            with contextlib.suppress(OSError):  # Another process may be evicting too.
                used = entry.stat().st_mtime
                if not entry.name.startswith(_TEMPORARY):
                    entries.append((used, _recorded_size(entry) or 0, entry))
                elif now - used > _ABANDONED_SECONDS:
                    shutil.rmtree(entry)
        total = sum(size for _, size, _ in entries)
        for _, size, entry in sorted(entries):
            with contextlib.suppress(OSError):
                if total > self._limit and now - entry.stat().st_mtime > _IN_USE_SECONDS:
                    total -= size
                    self._discard(entry)

    def _discard(self, entry: Path) -> None:
        with contextlib.suppress(OSError):
            shutil.rmtree(entry.rename(self._root / f"{_TEMPORARY}{uuid.uuid4().hex}"))


def _default_folder() -> Path:
    chosen = os.environ.get("XDG_CACHE_HOME")  # platformdirs uses it on Linux only.
    return (Path(chosen, "olmconsole") if chosen else platformdirs.user_cache_path("olmconsole")) / "digests"


def _publish(staging: Path, entry: Path) -> None:
    (staging / "size").write_text(str(_size(staging / "content")))
    try:
        staging.rename(entry)
    except OSError:
        if not (entry / "content").is_dir():  # Otherwise another process was first, with the same content.
            raise


def _recorded_size(entry: Path) -> int | None:
    try:
        return int((entry / "size").read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _size(folder: Path) -> int:
    return sum(Path(parent, name).lstat().st_size for parent, _, names in os.walk(folder) for name in names)
