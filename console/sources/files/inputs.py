"""One `--from` path: what sort of thing it is, and its bytes, as often as they are wanted."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import IO, Any, cast

from console.model.errors import CannotProceed
from console.sources.files import limits
from console.sources.files.limits import OverExpanded, UnreadableFile

# What the standard library raises on data that is cut off, corrupt or encrypted.
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError, RuntimeError)

_DECOMPRESSORS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh9": bz2.open}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_FOREIGN = {b"\x28\xb5\x2f\xfd": "zstd", b"7z\xbc\xaf": "7z", b"Rar!": "RAR"}


class Shape(Enum):
    FOLDER = auto()
    TAR = auto()
    ZIP = auto()
    TEXT = auto()


class Input:
    def __init__(self, argument: str) -> None:
        self._argument = argument
        self.name = "standard input" if argument == "-" else argument
        self._spool: tempfile.TemporaryDirectory[str] | None = None

    @contextmanager
    def named_errors(self) -> Iterator[None]:
        try:
            yield
        except (UnreadableFile, OverExpanded, *DAMAGE) as error:
            raise CannotProceed(f"Cannot read {self.name}: {cause(error)}.") from None

    @cached_property
    def path(self) -> Path:
        """A pipe is copied first, because a zip, a replay and a pod's log each need a second look."""
        if self._argument == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise UnreadableFile("nothing is piped into it")
            return self._spooled(sys.stdin.buffer)
        path = Path(self._argument).expanduser()
        if not self._argument or not path.exists():
            raise UnreadableFile("there is no such file or folder")
        if path.is_fifo():
            with path.open("rb") as pipe:
                return self._spooled(pipe)
        return path

    def _spooled(self, pipe: IO[bytes]) -> Path:
        self._spool = tempfile.TemporaryDirectory(prefix="olmconsole-")
        path = Path(self._spool.name, "input")
        with path.open("wb") as copy:
            while chunk := pipe.read(limits.MIB):
                copy.write(chunk)
                if copy.tell() > limits.DUMP_BYTES:
                    raise UnreadableFile(f"it is past the limit of {limits.size(limits.DUMP_BYTES)} for a pipe")
        return path

    @cached_property
    def shape(self) -> Shape:
        """By content: names are often wrong, and a pipe has none."""
        if self.path.is_dir():
            return Shape.FOLDER
        with self.open() as stream:
            head = stream.read(512)
        for magic, format in _FOREIGN.items():
            if head.startswith(magic):
                raise UnreadableFile(f"it is in {format} format, so unpack it first")
        if is_archive(head):
            return Shape.ZIP if head.startswith(_ZIP) else Shape.TAR
        return Shape.TEXT

    @cached_property
    def size(self) -> int:
        return self.path.stat().st_size

    def decompressed(self) -> io.BufferedIOBase:
        with self.path.open("rb") as file:
            head = file.read(8)
        return cast(io.BufferedIOBase, (decompressor(head) or open)(self.path, "rb"))

    def open(self) -> "io.BufferedReader[LimitedStream]":
        return io.BufferedReader(LimitedStream(self.decompressed(), self.size))

    def open_whole(self) -> IO[bytes]:
        """As `open`, but compressed data that is cut off raises."""
        return io.BufferedReader(LimitedStream(self.decompressed(), self.size, up_to_cut=False))

    def close(self) -> None:
        if self._spool:
            self._spool.cleanup()


class LimitedStream(io.RawIOBase):
    """Holds a stream to its limit. Compressed data that is cut off is read up to the cut."""

    def __init__(self, stream: io.BufferedIOBase, compressed: int, *, up_to_cut: bool = True) -> None:
        self._stream = stream
        self._up_to_cut = up_to_cut
        self._compressed = compressed
        self._expanded = 0
        self.cut_off = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = 0 if self.cut_off else self._stream.readinto1(buffer)
        except EOFError:
            if not self._up_to_cut:
                raise
            self.cut_off, count = True, 0
        self._expanded += count
        limits.check_expansion(self._expanded, self._compressed, limits.READ_FLOOR)
        return count

    def close(self) -> None:
        self._stream.close()
        super().close()


def decompressor(head: bytes) -> Any:
    return next((open_as for magic, open_as in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def is_archive(head: bytes) -> bool:
    return head.startswith((*_ZIP, *_FOREIGN)) or head[257:263] in (b"ustar\0", b"ustar ")


def cause(error: BaseException) -> str:
    if isinstance(error, UnreadableFile | OverExpanded):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"it is cut off or damaged ({error})"
