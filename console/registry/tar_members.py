"""Reads the members of one layer, within the limits."""

import gzip
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, cast

from console.registry import limits
from console.registry.limits import UnusableImage

DAMAGED = "one of its layers is not a valid tar archive"
TAR_ERRORS = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, IndexError, RecursionError)


@dataclass(slots=True)
class LayerTotals:
    """What the layers of one image have used so far."""

    expanded: int = 0
    members: int = 0


class _LayerStream:
    """Stops tarfile from reading a huge header into memory, from going back, and from inflating without end."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, totals: LayerTotals) -> None:
        self._stream, self._totals = stream, totals
        self.last_read = b""
        self.header_bytes: int | None = 0
        """None while a file's content is read."""

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True

    def seek(self, position: int) -> int:
        self._advance(position - self.tell())
        return self._stream.seek(position)

    def read(self, size: int) -> bytes:
        if self.header_bytes is not None:
            self.header_bytes += size
            if self.header_bytes > limits.TAR_HEADER_BYTES:
                raise UnusableImage(f"a tar header is larger than the limit of {limits.size(limits.TAR_HEADER_BYTES)}")
        self._advance(size)
        self.last_read = self._stream.read(size)
        return self.last_read

    def _advance(self, size: int) -> None:
        if size < 0:
            raise UnusableImage(DAMAGED)
        self._totals.expanded += size
        if self._totals.expanded > limits.EXPANDED_BYTES:
            raise UnusableImage(
                f"its layers are larger than the limit of {limits.size(limits.EXPANDED_BYTES)} when uncompressed"
            )


def tar_members(layer: IO[bytes], totals: LayerTotals) -> Iterator[tuple[tarfile.TarFile, tarfile.TarInfo]]:
    # Media types are often wrong about compression, and the first bytes are not.
    magic = layer.read(4)
    layer.seek(0)
    if magic == b"\x28\xb5\x2f\xfd":
        raise UnusableImage("one of its layers is compressed with zstd, and only gzip is supported")
    stream = _LayerStream(gzip.GzipFile(fileobj=layer, mode="rb") if magic[:2] == b"\x1f\x8b" else layer, totals)
    with tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8") as tar:
        while member := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header in memory.
            totals.members += 1
            if totals.members > limits.TAR_MEMBERS:
                raise UnusableImage(f"its layers have more than the limit of {limits.TAR_MEMBERS:,} entries")
            if member.size < 0:
                raise UnusableImage(DAMAGED)
            stream.header_bytes = None
            yield tar, member
            stream.header_bytes = 0
    # tarfile takes a damaged header for the end, which would leave a catalog with packages missing.
    if stream.last_read.strip(b"\0"):
        raise UnusableImage(DAMAGED)
