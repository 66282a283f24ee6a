"""A byte stream to one port of a pod, over the API server's WebSocket. No local port is opened."""

import base64
import os
from typing import cast

from websocket import ABNF, WebSocketException, frame_buffer

from console.kube.paths import segment
from console.kube.transport import OPEN_SECONDS, Transport
from console.model.errors import CannotProceed
from console.model.kinds import Key

_DATA, _ERRORS = 0, 1  # The channels. Each begins with the port's number, in two bytes.
_LARGEST_FRAME = 64 << 20


class PortForward:
    def __init__(self, transport: Transport, pod: Key, port: int) -> None:
        path = f"/api/v1/namespaces/{segment(pod.namespace)}/pods/{segment(pod.name)}/portforward"
        upgrade = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
            "Sec-WebSocket-Protocol": "v4.channel.k8s.io",
        }
        self._response = transport.open(
            "GET",
            path,
            {"ports": str(port)},
            accept="*/*",
            read_timeout=OPEN_SECONDS,
            stream=OPEN_SECONDS,
            headers=upgrade,
        )
        self._reader, self._socket = self._response.upgraded()
        self._frames = frame_buffer(self._read, skip_utf8_validation=True)
        self._channel = _DATA
        self._begun: set[int] = set()

    def send(self, data: bytes) -> None:
        if data:
            self._send(bytes([_DATA]) + data, ABNF.OPCODE_BINARY)

    def receive(self) -> bytes:
        """Never empty: the end of the stream raises CannotProceed."""
        while True:
            try:
                frame = self._frames.recv_frame()
            except (OSError, WebSocketException) as error:
                raise CannotProceed(f"The port-forward was interrupted: {error}.") from None
            data = cast(bytes, frame.data)
            if frame.opcode == ABNF.OPCODE_CLOSE:
                raise CannotProceed("The pod closed the port-forward.")
            if frame.opcode == ABNF.OPCODE_PING:
                self._send(data, ABNF.OPCODE_PONG)
            elif payload := self._payload(frame.opcode, data):
                if self._channel == _ERRORS:
                    raise CannotProceed(f"The port-forward failed: {payload.decode(errors='replace')}")
                return payload

    def close(self) -> None:
        self._response.close()

    def _payload(self, opcode: int, data: bytes) -> bytes:
        if opcode != ABNF.OPCODE_BINARY or not data:
            return data if opcode == ABNF.OPCODE_CONT else b""
        self._channel, is_first = data[0], data[0] not in self._begun
        self._begun.add(self._channel)
        return data[3:] if is_first else data[1:]

    def _read(self, size: int) -> bytes:
        if (self._frames.length or 0) > _LARGEST_FRAME:
            raise WebSocketException(f"a frame is larger than {_LARGEST_FRAME >> 20} MiB")
        if not (data := self._reader.read1(size)):
            raise WebSocketException("the connection was closed")
        return data

    def _send(self, data: bytes, opcode: int) -> None:
        try:
            self._socket.sendall(ABNF.create_frame(data, opcode).format())
        except OSError as error:
            raise CannotProceed(f"The port-forward was interrupted: {error}.") from None
