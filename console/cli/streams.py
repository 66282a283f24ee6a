"""Standard output and error, which may be full or closed. click and rich would exit with 1, which means "findings"."""

import io
import os
import sys
from typing import Any, TextIO

from console.model.errors import CannotProceed


class OutputClosed(CannotProceed):
    """The reader of a pipe, such as `head`, has exited. That needs no message."""


class _Descriptor(io.FileIO):
    required = False  # Whether the first failure ends the command. What is written after it is dropped.

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            required, self.required = self.required, False
            if required:
                failure = OutputClosed if isinstance(error, BrokenPipeError) else CannotProceed
                raise failure(f"Cannot write to standard output: {error.strerror}.") from None
            return len(data)


def guard_streams() -> None:
    sys.stdout, sys.stderr = _guarded(sys.stdout, required=True), _guarded(sys.stderr, required=False)


def _guarded(stream: TextIO | None, *, required: bool) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    # A stream that was closed from the start is replaced by one on which every write fails.
    descriptor = _Descriptor(stream.fileno() if stream else os.open(os.devnull, os.O_RDONLY), "w", closefd=False)
    descriptor.required = required
    encoding = stream.encoding if stream else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(descriptor), encoding, "backslashreplace", line_buffering=not required)
