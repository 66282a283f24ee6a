"""gRPC calls over any byte stream. Messages go in and come out encoded."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol
from urllib.parse import unquote

from h2 import events
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.exceptions import H2Error
from h2.settings import SettingCodes

from console.model.errors import CannotProceed

LARGEST_MESSAGE = 64 << 20
MOST_BYTES = 2 << 30
LONGEST_SECONDS = 120

_AT_ONCE = 100
_WINDOW = 16 << 20
_PREFIX = 5  # A byte for compression, and four for the length.


class ByteStream(Protocol):
    def send(self, data: bytes) -> None: ...
    def receive(self) -> bytes: ...


class GrpcConnection:
    def __init__(self, stream: ByteStream, authority: str) -> None:
        self._stream = stream
        self._headers = [(":authority", authority), ("content-type", "application/grpc"), ("te", "trailers")]
        self._deadline, self._received = time.monotonic() + LONGEST_SECONDS, 0
        config = H2Configuration(
            header_encoding="latin-1", validate_outbound_headers=False, normalize_outbound_headers=False
        )
        self._http = H2Connection(config)
        self._http.initiate_connection()
        self._http.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: _WINDOW})
        self._http.increment_flow_control_window(_WINDOW)

    def call(self, method: str, requests: Iterable[bytes]) -> Iterator[bytes]:
        """One call for each request, side by side. Yields the answers of them all as they arrive."""
        waiting, under_way = deque(requests), dict[int, bytearray]()
        try:
            while waiting or under_way:
                while waiting and len(under_way) < min(_AT_ONCE, self._http.remote_settings.max_concurrent_streams):
                    under_way[self._begin(method, waiting.popleft())] = bytearray()
                self._stream.send(self._http.data_to_send())
                for event in self._http.receive_data(self._receive()):
                    yield from self._handle(method, event, under_way)
        except H2Error as error:
            raise CannotProceed(f"The pod did not send a valid gRPC response ({type(error).__name__}).") from None

    def _begin(self, method: str, request: bytes) -> int:
        stream = self._http.get_next_available_stream_id()
        self._http.send_headers(stream, [(":method", "POST"), (":scheme", "http"), (":path", method), *self._headers])
        self._http.send_data(stream, b"\0" + len(request).to_bytes(4) + request, end_stream=True)
        return stream

    def _receive(self) -> bytes:
        data = self._stream.receive()
        self._received += len(data)
        if self._received > MOST_BYTES or time.monotonic() > self._deadline:
            raise CannotProceed(
                f"The response exceeded the limit of {MOST_BYTES >> 30} GiB or {LONGEST_SECONDS} seconds."
            )
        return data

    def _handle(self, method: str, event: events.Event, under_way: dict[int, bytearray]) -> Iterator[bytes]:
        if isinstance(event, events.DataReceived):
            self._http.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            under_way[event.stream_id] += event.data
            yield from _whole_messages(under_way[event.stream_id])
        elif isinstance(event, events.ResponseReceived | events.TrailersReceived) and event.stream_ended:
            # Only this status tells a whole answer from one that was cut off.
            trailers = {str(name): str(value) for name, value in event.headers}
            if under_way.pop(event.stream_id) or trailers.get("grpc-status") != "0":
                raise CannotProceed(f"{method} failed: {unquote(trailers.get('grpc-message', 'no reason was given'))}")
        elif isinstance(event, events.ConnectionTerminated) or (
            isinstance(event, events.StreamEnded | events.StreamReset) and event.stream_id in under_way
        ):
            raise CannotProceed(f"The response to {method} was incomplete.")


def _whole_messages(buffer: bytearray) -> Iterator[bytes]:
    while len(buffer) >= _PREFIX:
        length = int.from_bytes(buffer[1:_PREFIX])
        if buffer[0] or length > LARGEST_MESSAGE:
            raise CannotProceed(
                f"The response has a gRPC message that is compressed or larger than {LARGEST_MESSAGE >> 20} MiB, "
                "which is not supported."
            )
        if len(buffer) < _PREFIX + length:
            return
        yield bytes(buffer[_PREFIX : _PREFIX + length])
        del buffer[: _PREFIX + length]
