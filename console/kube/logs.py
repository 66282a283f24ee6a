"""A container's log."""

import math
from collections.abc import Iterator

from console.kube.paths import segment
from console.kube.response import Response
from console.kube.transport import Transport
from console.model.errors import ApiError
from console.model.kinds import Key

_RECENT_LINES = 5000


class LiveLog:
    """Nothing is sent until it is iterated, so the screen's thread may make one."""

    def __init__(self, transport: Transport, pod: Key, container: str, *, previous: bool) -> None:
        self._transport = transport
        self._pod = pod
        self._query = {"tailLines": str(_RECENT_LINES), "previous" if previous else "follow": "true"}
        if container:
            self._query["container"] = container
        self._response: Response | None = None
        self._closed = False

    def __iter__(self) -> Iterator[str]:
        path = f"/api/v1/namespaces/{segment(self._pod.namespace)}/pods/{segment(self._pod.name)}/log"
        self._response = response = self._transport.open("GET", path, self._query, accept="*/*", stream=math.inf)
        try:
            for line in () if self._closed else response.lines():
                if self._closed:
                    return
                yield line.decode(errors="replace").rstrip("\r\n")
        except ApiError:
            if not self._closed:
                raise
        finally:
            response.close()

    def close(self) -> None:
        self._closed = True
        if self._response:
            self._response.interrupt()
