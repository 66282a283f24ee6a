"""The body of a response, read as it arrives."""

import contextlib
import io
import math
import socket
from collections.abc import Callable, Iterator
from typing import Any

import urllib3
from urllib3.exceptions import HTTPError

from console.model.errors import ApiError

_CHUNK = 1 << 16


class Response:
    """A successful response whose body is still to be read."""

    def __init__(self, raw: urllib3.BaseHTTPResponse, failure: Callable[[Exception], ApiError]) -> None:
        self._raw = raw
        self._failure = failure

    def chunks(self) -> Iterator[bytes]:
        try:
            while chunk := self._raw.read1(_CHUNK, decode_content=True):
                yield chunk
        except (HTTPError, OSError) as error:
            raise self._failure(error) from None
        finally:
            self.close()

    def lines(self) -> Iterator[bytes]:
        """Yield each line with its line feed, so that a truncated last line can be recognized."""
        begun: list[bytes] = []
        for chunk in self.chunks():
            *ended, rest = chunk.split(b"\n")
            for end in ended:
                yield b"".join((*begun, end, b"\n"))
                begun.clear()
            begun.append(rest)
        if any(begun):
            yield b"".join(begun)

    def upgraded(self) -> tuple[io.BufferedReader, socket.socket]:
        """The two directions of the connection, after a 101. The reader may hold what followed the headers."""
        raw: Any = self._raw
        if raw.status != 101 or not (raw.connection and raw.connection.sock):
            raise ApiError(
                raw.status, "NotUpgraded", "The server, or a proxy in front of it, does not support WebSocket."
            )
        return raw._fp.fp, raw.connection.sock

    def set_read_timeout(self, seconds: float) -> None:
        if (connection := self._raw.connection) and (sock := getattr(connection, "sock", None)):
            sock.settimeout(None if math.isinf(seconds) else seconds)

    def interrupt(self) -> None:
        """End `chunks` from another thread."""
        with contextlib.suppress(OSError, RuntimeError, ValueError):  # It has ended by itself.
            self._raw.shutdown()

    def close(self) -> None:
        self._raw.close()
        self._raw.release_conn()
