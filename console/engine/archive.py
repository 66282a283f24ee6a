"""Where runs are kept: a folder for each, which only the user can read, synced before anything relies on it."""

import fcntl
import hashlib
import os
import shutil
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import msgspec
import platformdirs

from console.engine.backup import HEADER
from console.engine.journal import (
    BACKUP_FILE,
    JOURNAL_FILE,
    Entry,
    Journal,
    Planned,
    RunOpened,
    read_journal,
)
from console.engine.plan import Plan
from console.engine.secrets import without_bundled_secrets
from console.engine.updates import Stop
from console.model.errors import CannotProceed

_UNREADY = ".new"
_READERS_LOCK = 0.1  # A listing of the runs holds each lock for a moment.


def runs_folder(*, demo: bool) -> Path:
    state = os.environ.get("XDG_STATE_HOME")  # platformdirs uses it on Linux only.
    home = Path(state, "olmconsole") if state else platformdirs.user_state_path("olmconsole")
    return home / ("demo-runs" if demo else "runs")


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.unreadable: dict[str, str] = {}  # Why, by the id of each run that the last listing left out.

    def journals(self) -> list[Journal]:
        """Return every journal that can be read, newest first."""
        found, self.unreadable = [], {}
        for folder in sorted(self.folder.glob("*/")):
            try:
                if folder.suffix != _UNREADY:
                    found.append(open_journal(folder))
            except CannotProceed as error:
                self.unreadable[folder.name] = str(error)
        return sorted(found, key=lambda journal: (journal.started, journal.id), reverse=True)

    def begin(self, opened: RunOpened, plan: Plan, backup: str) -> Path:
        """Create the run's folder atomically, so that there is never a journal without its backup."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = self._free_folder(opened.time, plan)
        unready = folder.with_suffix(_UNREADY)
        unready.mkdir(mode=0o700)
        try:
            _write_new(unready / BACKUP_FILE, (HEADER + backup).encode())
            _write_new(unready / JOURNAL_FILE, _line(opened) + _line(Planned(opened.time, plan)))
            _sync_folder(unready)
            unready.rename(folder)
        finally:
            shutil.rmtree(unready, ignore_errors=True)
        _sync_folder(self.folder)
        return folder

    def _free_folder(self, started: float, plan: Plan) -> Path:
        stamp = datetime.fromtimestamp(started, UTC).strftime("%Y%m%d-%H%M%S")
        digests = (hashlib.sha256(f"{number} {plan.title!a}".encode()).hexdigest()[:4] for number in count())
        folders = (self.folder / f"{stamp}-{digest}" for digest in digests)
        return next(folder for folder in folders if not folder.exists() and not folder.with_suffix(_UNREADY).exists())


def open_journal(folder: Path) -> Journal:
    """Read a journal, and note whether another process is running it."""
    running = False
    with suppress(OSError), (folder / JOURNAL_FILE).open("rb") as file:
        running = not _locked(file.fileno(), fcntl.LOCK_SH)
    journal = read_journal(folder)
    journal.running = running
    return journal


def _locked(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class JournalWriter:
    """Appends to one journal. It holds a lock, so no two processes carry on the same run."""

    def __init__(self, folder: Path) -> None:
        self._file = (folder / JOURNAL_FILE).open("r+b", buffering=0)
        if not _locked(self._file.fileno(), fcntl.LOCK_EX):
            time.sleep(_READERS_LOCK)
            if not _locked(self._file.fileno(), fcntl.LOCK_EX):
                self._file.close()
                raise Stop(f"Run {folder.name} is still running in another process.")
        self._end = self._file.read().rfind(b"\n") + 1
        self.journal = read_journal(folder)

    def extend_backup(self, documents: str) -> None:
        with self.journal.backup.open("ab") as file:
            _write_all(file.fileno(), documents.encode())

    def record(self, entry: Entry) -> None:
        line = _line(entry)
        self._file.truncate(self._end)  # Drops a line that was cut off.
        self._file.seek(self._end)
        _write_all(self._file.fileno(), line)
        self._end += len(line)
        self.journal.apply(entry)

    def close(self) -> None:
        self._file.close()


def _line(entry: Entry) -> bytes:
    return msgspec.json.encode(without_bundled_secrets(msgspec.to_builtins(entry))) + b"\n"


def _write_new(path: Path, content: bytes) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    try:
        _write_all(descriptor, content)
    finally:
        os.close(descriptor)


def _write_all(descriptor: int, content: bytes) -> None:
    rest = memoryview(content)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
    os.fsync(descriptor)


def _sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
