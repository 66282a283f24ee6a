"""The files in a folder or an archive. Nothing is unpacked, and nothing is read until it is opened."""

import gzip
import io
import os
import shutil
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
from console.sources.files.limits import UnreadableFile


class FolderMember(NamedTuple):
    name: str
    open: Callable[[], IO[bytes]]
    streamed: bool = False  # A tar is read once, in order: its member cannot be opened after the next.
    uncounted: Callable[[], IO[bytes] | None] | None = None  # Opens it without counting it against the limits.

    def head(self, size: int) -> bytes:
        with (self.uncounted and self.uncounted()) or self.open() as stream:
            return stream.read(size)

    def buffered(self, head: bytes = b"") -> "FolderMember":
        """One that can be opened later. A compressed tar is slow to go back in, so give the head if it was read."""
        if not self.streamed:
            return self
        packed = io.BytesIO()
        with self.open() as stream, gzip.open(packed, "wb", compresslevel=1) as packer:
            stream.seek(packer.write(head))
            shutil.copyfileobj(stream, packer)
        data = packed.getvalue()
        return FolderMember(self.name, lambda: cast(IO[bytes], gzip.open(io.BytesIO(data))))


@contextmanager
def members(input: Input, *, logs: bool = False) -> Iterator[Iterator[FolderMember]]:
    if input.shape is Shape.FOLDER:
        yield _in_folder(input.path, logs)
    elif input.shape is Shape.ZIP:
        with zipfile.ZipFile(input.path) as archive:
            archive_limits = _ArchiveLimits(input)
            yield (
                archive_limits.member(
                    entry.filename.replace("\\", "/"), entry.file_size, partial(archive.open, entry), streamed=False
                )
                for entry in archive.infolist()
                if not entry.is_dir()
            )
    else:
        with input.decompressed() as stream:
            yield _in_tar(input, cast(IO[bytes], stream))


def _in_folder(top: Path, logs: bool) -> Iterator[FolderMember]:
    """Names are whole paths, so that a folder from the middle of a must-gather is still known as one."""
    refused: list[OSError] = []
    tops = [top.resolve()]
    for start in tops:
        for folder, subfolders, files in os.walk(start, onerror=refused.append):
            # Most of a must-gather's folders are those of logs.
            skip = not logs and is_pod_folder(folder.replace(os.sep, "/"))
            subfolders[:] = [] if skip else sorted(name for name in subfolders if name != ".git")
            for name in sorted(files):
                path = f"{folder}/{name}"
                yield FolderMember(path.replace(os.sep, "/"), partial(_open_regular, path))
            for link in (Path(folder, name) for name in subfolders if Path(folder, name).is_symlink()):
                target = link.resolve()
                if any(target.is_relative_to(known.resolve()) for known in tops):
                    continue
                if any(known.resolve().is_relative_to(target) for known in tops):
                    yield FolderMember(
                        link.as_posix(), partial(_refuse, "it links to a parent of the folder that is being read")
                    )
                else:
                    tops.append(link)
    if refused:
        raise UnreadableFile(f"the folder {refused[0].filename} cannot be listed ({refused[0].strerror})")


def _refuse(why: str) -> IO[bytes]:
    raise UnreadableFile(why)


def _open_regular(name: str) -> IO[bytes]:
    path = Path(name)
    if not path.is_file():
        raise UnreadableFile("it is not a regular file")
    return path.open("rb")


def _in_tar(input: Input, stream: IO[bytes]) -> Iterator[FolderMember]:
    try:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            archive_limits = _ArchiveLimits(input)
            while entry := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]
                member = archive_limits.member(
                    entry.name, entry.size, partial(archive.extractfile, entry), streamed=True
                )
                if entry.isfile():
                    yield member
                elif entry.issym() or entry.islnk():
                    yield FolderMember(entry.name, partial(_refuse, f"it is a link to {entry.linkname}"))
            # tarfile takes a short or garbled header for the end. Reading on also checks gzip's checksum.
            if stream.tell() - archive.offset < tarfile.BLOCKSIZE or stream.read(limits.MIB).strip(b"\0"):
                raise UnreadableFile("it is cut off or damaged")
    except (ValueError, OverflowError, MemoryError) as error:
        raise UnreadableFile(f"it is cut off or damaged ({error})") from None


class _ArchiveLimits:
    """Goes by the sizes that headers declare, so it refuses before the work is done."""

    def __init__(self, input: Input) -> None:
        self._compressed = input.size
        self._files = self._declared = self._opened = 0

    def member(self, name: str, size: int, opener: Callable[[], IO[bytes] | None], *, streamed: bool) -> FolderMember:
        def open() -> IO[bytes]:
            self._opened += size
            limits.check_expansion(self._opened, self._compressed, limits.READ_FLOOR)
            if (stream := opener()) is None:
                raise UnreadableFile("it is not a regular file")
            return stream

        self._files, self._declared = self._files + 1, self._declared + size
        limits.check_expansion(self._declared, self._compressed, limits.SKIPPED_FLOOR)
        if self._files > limits.ARCHIVE_FILES:
            raise UnreadableFile(f"it holds more than the limit of {limits.ARCHIVE_FILES:,} files")
        return FolderMember(name, open, streamed, opener)
