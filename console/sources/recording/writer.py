"""Writes events to a recording, so that whatever has been written can be read if the process dies."""

import gzip
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from console.model.clock import format_time
from console.model.errors import CannotProceed
from console.model.events import (
    Change,
    ChangeType,
    Checkpoint,
    Event,
    Notice,
    Opened,
    Progress,
    Restore,
    SourceInfo,
    Synced,
)
from console.model.fields import Json
from console.model.masking import masked, masked_body
from console.sources.recording import lines
from console.sources.recording.anonymous import anonymous_body, anonymous_name


def recording_name(source: SourceInfo, time: float) -> str:
    words = "-".join(re.findall(r"[A-Za-z0-9]+", anonymous_name(source)))[:60]
    return f"olmconsole-{words}-{re.sub('[-:Z]', '', format_time(time)).replace('T', '-')}.jsonl.gz"


class RecordingWriter:
    def __init__(self, path: str | Path, *, show_env: bool = False) -> None:
        """`-` is standard output. A file with anything in it is never overwritten."""
        self._path = None if path == "-" else Path(path).expanduser()
        self._show_env = show_env
        self._info: SourceInfo | None = None  # Until its header is written.
        self._started = self._synced = self._created = False
        self._time = 0.0
        self._server = ""
        self._closing = ExitStack()
        self.changes = 0
        with self._disk_errors():
            self._file = self._open(self._path) if self._path else sys.stdout.buffer

    def _open(self, path: Path) -> IO[bytes] | io.BufferedIOBase:
        self._created = not path.exists()
        if path.is_file() and path.stat().st_size:
            raise CannotProceed(f"{path} already exists.", "Choose another name, or remove it.")
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        file = self._closing.enter_context(os.fdopen(descriptor, "wb"))
        if path.is_file():
            path.chmod(0o600)
        if path.suffix == ".gz":
            return self._closing.enter_context(gzip.GzipFile("", "wb", 6, file))
        return file

    def write(self, event: Event) -> None:
        match event:
            case Change():
                self.write_change(event.time, event.type, event.body)
            case Opened():
                self._info = None if self._started else event.info
                self._server = event.info.server
            case Progress() | Checkpoint() | Restore():
                pass
            case _:
                self._synced |= isinstance(event, Synced)
                self._time = self._time if isinstance(event, Notice) else max(self._time, event.time)
                self._line(masked(lines.line_of(event)))

    def write_change(self, time: float, type: ChangeType, body: bytes) -> None:
        document = msgspec.Raw(masked_body(anonymous_body(body, self._server), show_env=self._show_env))
        self._time = max(self._time, time)
        self._line({"time": format_time(time, precise=True), "type": type, "object": document})
        self.changes += 1

    def close(self, time: float = 0.0) -> None:
        """The end is marked only on a whole first view: anything less reads as cut off."""
        with self._disk_errors(), self._closing:
            if self._synced:
                self._line(lines.mark_line(max(self._time, time), "end"))
        if self._path and self._created and not self._started:
            self._path.unlink(missing_ok=True)

    def _line(self, line: Json) -> None:
        with self._disk_errors():
            if self._info:
                header = lines.header_line(self._info, masked=not self._show_env)
                self._file.write(msgspec.json.encode(header) + b"\n")
                self._info, self._started = None, True
            self._file.write(msgspec.json.encode(line) + b"\n")
            if self._synced:
                self._file.flush()

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError):
                self._closing.close()
            self._synced = False
            hint = "What was written so far can be opened with --from." if self._started else ""
            raise CannotProceed(f"Cannot write {self._path or 'the recording'}: {error.strerror}.", hint) from None
