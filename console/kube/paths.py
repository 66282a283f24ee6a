"""Where the API serves each kind."""

from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote

from console.kube.errors import StatusError
from console.model.errors import ApiError
from console.model.kinds import KINDS, Kind

_T = TypeVar("_T")


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise ApiError(404, "NotFound", f"olmconsole does not support the kind {name}.")
    return KINDS[name]


def collection_path(kind: Kind, api_version: str, namespace: str | None) -> str:
    scope = f"/namespaces/{segment(namespace)}" if kind.namespaced and namespace is not None else ""
    return f"/{'apis' if kind.group else 'api'}/{api_version}{scope}/{kind.plural}"


def segment(name: str) -> str:
    # An empty or dotted name would turn a request for one object into one for all, or for its namespace.
    if name in ("", ".", "..") or "/" in name:
        raise ApiError(400, "BadRequest", f'"{name}" is not a valid name for an object or a namespace.')
    return quote(name, safe=":")


class Versions:
    """Old clusters serve some kinds in an older version only. Finding it costs less than discovery."""

    def __init__(self) -> None:
        self._served: dict[str, str] = {}

    def call(self, kind: Kind, request: Callable[[str], _T]) -> _T:
        """Make the request with each `apiVersion` in turn, until one is served."""
        known = [f"{kind.group}/{version}".lstrip("/") for version in kind.versions]
        *earlier, last = sorted(known, key=lambda version: version != self._served.get(kind.name))
        for api_version in earlier:
            try:
                return self._call(kind, api_version, request)
            except StatusError as error:
                if error.status != 404 or error.names_object:
                    raise
        return self._call(kind, last, request)

    def _call(self, kind: Kind, api_version: str, request: Callable[[str], _T]) -> _T:
        result = request(api_version)
        self._served[kind.name] = api_version
        return result
