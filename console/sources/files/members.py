"""The files in a folder or an archive. Nothing is unpacked, and nothing is read until it is opened."""

import gzip
import io
import os
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

from console.sources.files import limits
from console.sources.files.inputs import Input, Shape
from console.sources.files.layout import is_pod_folder
from console.sources.files.limits import Unreadable


class Member(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]
    fleeting: bool = False  # A tar is read once, in order: its member cannot be opened after the next.

    def held(self) -> "Member":
        """One that can be opened later."""
        if not self.fleeting:
            return self
        packed = io.BytesIO()
        with self.open() as stream, gzip.open(packed, "wb", compresslevel=1) as packer:
            while chunk := stream.read(limits.MIB):
                packer.write(chunk)
        data = packed.getvalue()
        return Member(self.name, lambda: cast(IO[bytes], gzip.open(io.BytesIO(data))))


@contextmanager
def members(input: Input, *, logs: bool = False) -> Iterator[Iterator[Member]]:
    if input.shape is Shape.FOLDER:
        yield _in_folder(input.path, logs)
    elif input.shape is Shape.ZIP:
        with zipfile.ZipFile(input.path) as archive:
            tally = _Tally(input)
            yield (
                tally.member(
                    each.filename.replace("\\", "/"), each.file_size, partial(archive.open, each), fleeting=False
                )
                for each in archive.infolist()
                if not each.is_dir()
            )
    else:
        with input.decompressed() as stream:
            yield _in_tar(input, cast(IO[bytes], stream))


def _in_folder(top: Path, logs: bool) -> Iterator[Member]:
    """Names are whole paths, so that a folder from the middle of a must-gather is still known as one."""
    refused: list[OSError] = []
    for folder, subfolders, files in os.walk(top.resolve(), onerror=refused.append):
        # Most of a must-gather's folders are those of logs.
        skip = not logs and is_pod_folder(folder.replace(os.sep, "/"))
        subfolders[:] = [] if skip else sorted(name for name in subfolders if name != ".git")
        for name in sorted(files):
            path = f"{folder}/{name}"
            yield Member(path.replace(os.sep, "/"), partial(_open_regular, path))
    if refused:
        raise Unreadable(f"the folder {refused[0].filename} cannot be listed ({refused[0].strerror})")


def _open_regular(name: str) -> IO[bytes]:
    path = Path(name)
    if not path.is_file():
        raise Unreadable("it is not a regular file")
    return path.open("rb")


def _in_tar(input: Input, stream: IO[bytes]) -> Iterator[Member]:
    try:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            tally = _Tally(input)
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                member = tally.member(entry.name, entry.size, partial(archive.extractfile, entry), fleeting=True)
                if entry.isfile():
                    yield member
            # tarfile takes a short or garbled header for the end. Reading on also checks gzip's checksum.
            if stream.tell() - archive.offset < tarfile.BLOCKSIZE or stream.read(limits.MIB).strip(b"\0"):
                raise Unreadable("it is cut off or damaged")
    except (ValueError, OverflowError, MemoryError) as error:
        raise Unreadable(f"it is cut off or damaged ({error})") from None


class _Tally:
    """Goes by the sizes that headers declare, so it refuses before the work is done."""

    def __init__(self, input: Input) -> None:
        self._compressed = input.size
        self._files = self._declared = self._opened = 0

    def member(self, name: str, size: int, opener: Callable[[], IO[bytes] | None], *, fleeting: bool) -> Member:
        def open() -> IO[bytes]:
            self._opened += size
            limits.check_expansion(self._opened, self._compressed, limits.READ_FLOOR)
            if (stream := opener()) is None:
                raise Unreadable("it is not a regular file")
            return stream

        self._files, self._declared = self._files + 1, self._declared + size
        limits.check_expansion(self._declared, self._compressed, limits.SKIPPED_FLOOR)
        if self._files > limits.ARCHIVE_FILES:
            raise Unreadable(f"it holds more than the limit of {limits.ARCHIVE_FILES:,} files")
        return Member(name, open, fleeting)
