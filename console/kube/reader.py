"""List and watch."""

from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

import msgspec

from console.kube import errors
from console.kube.pages import pieces
from console.kube.paths import Versions, collection_path, kind_named
from console.kube.response import Response
from console.kube.transport import JSON, OPEN_SECONDS, Transport
from console.model.errors import ApiError
from console.model.fields import Fields, Json

ANY_VERSION = "0"  # From the server's cache, however old.

_PAGE = "500"
_METADATA = f"{JSON};as=PartialObjectMetadata%s;g=meta.k8s.io;v=v1,{JSON}"

_T = TypeVar("_T")


class Query(NamedTuple):
    kind: str
    namespace: str | None = None
    labels: str = ""
    name: str = ""
    metadata_only: bool = False

    @property
    def selectors(self) -> dict[str, str]:
        escaped = self.name.replace("\\", "\\\\").replace(",", "\\,").replace("=", "\\=")
        given = {"labelSelector": self.labels, "fieldSelector": escaped and f"metadata.name={escaped}"}
        return {name: value for name, value in given.items() if value}


class Listed(NamedTuple, Generic[_T]):
    items: list[_T]
    version: str


def version_order(version: str) -> tuple[int, str]:
    """Within one kind, resource versions are ordered as numbers."""
    return len(version), version


def version_of(document: Json) -> str:
    return Fields(document.get("metadata")).text("resourceVersion")


class WatchEvent(msgspec.Struct, gc=False):
    type: str
    object: Json


_decode_event = msgspec.json.Decoder(WatchEvent).decode


class Watch:
    """Iterating ends when the server ends the watch, and raises ApiError if it fails or is cut."""

    def __init__(self, response: Response, type_fields: Json, server: str) -> None:
        self._response = response
        self._type_fields = type_fields
        self._server = server
        self.interrupt = response.interrupt
        self.close = response.close

    def __iter__(self) -> Iterator[WatchEvent]:
        for line in self._response.lines():
            try:
                event = _decode_event(line)
            except msgspec.DecodeError:
                raise errors.not_an_api(self._server) from None
            if event.type == "ERROR":
                status = Fields(event.object)
                raise errors.status_error(status.number("code", 500), status)
            event.object.update(self._type_fields)
            yield event


class Reader:
    """Documents get the `apiVersion` and `kind` that built-in lists and metadata-only answers lack."""

    def __init__(self, transport: Transport, versions: Versions) -> None:
        self._transport = transport
        self._versions = versions

    def list(self, query: Query, keep: Callable[[Json], _T], since: str = "", *, retry: bool = True) -> Listed[_T]:
        """Consistent or, with `since`, from the cache and no older than that version.

        `keep` sees each document as it arrives, and sees it again if the list has to start over.
        """
        if since in ("", ANY_VERSION):
            # The cache ignores a limit, but some kinds have no cache.
            start = {"limit": _PAGE} | ({"resourceVersion": since} if since else {})
        else:
            start = {"resourceVersion": since, "resourceVersionMatch": "NotOlderThan"}

        def attempt() -> Listed[_T]:
            try:
                return self._list(query, keep, start)
            except ApiError as error:
                # A continue token has expired, or the cache is behind. One consistent answer has neither.
                if error.status != 410 and "Too large resource version" not in error.message:
                    raise
                return self._list(query, keep, {})

        return self._transport.retrying(attempt) if retry else attempt()

    def present_version(self, kind_name: str) -> str:
        """Return a resourceVersion from which to watch a kind without listing it."""
        kind = kind_named(kind_name)
        path = collection_path(kind, kind.api_version, None)
        listed = self._transport.request("GET", path, {"limit": "1"}, accept=_METADATA % "List")
        return version_of(listed)

    def watch(self, query: Query, since: str, seconds: int, grace: float) -> Watch:
        """Open a watch that the server ends after `seconds`.

        It counts as dead after `grace` more seconds of silence.
        """
        kind = kind_named(query.kind)
        parameters = query.selectors | {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": since,
            "timeoutSeconds": str(seconds),
        }

        def request(api_version: str) -> Watch:
            response = self._transport.open(
                "GET",
                collection_path(kind, api_version, query.namespace),
                parameters,
                accept=_METADATA % "" if query.metadata_only else JSON,
                read_timeout=OPEN_SECONDS,
                stream=seconds + grace,
            )
            return Watch(response, {"apiVersion": api_version, "kind": kind.name}, self._transport.server)

        return self._versions.call(kind, request)

    def _list(self, query: Query, keep: Callable[[Json], _T], start: dict[str, str]) -> Listed[_T]:
        kind = kind_named(query.kind)
        accept = _METADATA % "List" if query.metadata_only else JSON

        def request(api_version: str) -> Listed[_T]:
            path = collection_path(kind, api_version, query.namespace)
            type_fields = {"apiVersion": api_version, "kind": kind.name}
            kept: list[_T] = []
            page = start
            while True:
                response = self._transport.open("GET", path, query.selectors | page, accept=accept)
                try:
                    for piece in pieces(response.chunks()):
                        kept += (keep(item | type_fields) for item in piece.items or ())
                except msgspec.DecodeError:
                    raise errors.not_an_api(self._transport.server) from None
                if not piece.metadata.more:
                    return Listed(kept, piece.metadata.version)
                page = {"limit": _PAGE, "continue": piece.metadata.more}

        return self._versions.call(kind, request)
